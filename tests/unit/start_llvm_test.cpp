// What would make LLVM end the process is an error instead.
#include "compiler/start_llvm.h"

#include <gmock/gmock.h>

#include "support/error.h"

// As in llvm/Support/ErrorHandling.h, which only the compiler's own files can include.
namespace llvm {
[[noreturn]] void report_fatal_error(const char* reason, bool wantsCrashReport);
[[noreturn]] void report_bad_alloc_error(const char* reason, bool wantsCrashReport);
}  // namespace llvm

namespace weft {
namespace {

TEST(Llvm, GivesUpWithoutEndingTheProcess) {
  EXPECT_THAT([] { withLlvm([] { llvm::report_fatal_error("no way", true); }); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("LLVM gave up: no way")));
  EXPECT_THROW(withLlvm([] { llvm::report_bad_alloc_error("", true); }), std::bad_alloc);
}

}  // namespace
}  // namespace weft
