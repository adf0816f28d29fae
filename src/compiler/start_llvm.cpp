#include "compiler/start_llvm.h"

#include <llvm/Support/ErrorHandling.h>

#include <mutex>
#include <span>

#include "os/large_stack.h"
#include "os/memory.h"
#include "support/error.h"

// icd/linux/late_constructors.ld defines these. What is linked without it has none left to run.
using Constructor = void (*)();
extern "C" [[gnu::weak, gnu::visibility("hidden")]] const Constructor weftLateConstructors[];
extern "C" [[gnu::weak, gnu::visibility("hidden")]] const Constructor weftLateConstructorsEnd[];

namespace weft {
namespace {

// LLVM would end the process if this returned. What the job had allocated is lost.
[[noreturn]] void giveUp(void*, const char* reason, bool) {
  std::exception_ptr error =
      std::make_exception_ptr(Error(CL_OUT_OF_RESOURCES, fmt::format("LLVM gave up: {}", reason)));
  abandonLargeStack(std::move(error));
}

[[noreturn]] void giveUpForMemory(void*, const char*, bool) {
  abandonLargeStack(std::make_exception_ptr(std::bad_alloc()));
}

// A job that is abandoned while LLVM sets up one of its statics leaves that locked for good. All
// the statics fit in this much, so a process that is so near its limit is refused beforehand.
void requireHeadroom() {
  constexpr size_t bytes = size_t{32} << 20;
  const std::span<std::byte> room = mapMemory(bytes);
  require(!room.empty(), CL_OUT_OF_HOST_MEMORY, "there is no room for the compiler to work");
  unmapMemory(room);
}

void start() {
  for (const Constructor construct : std::span(weftLateConstructors, weftLateConstructorsEnd))
    construct();
  llvm::install_fatal_error_handler(giveUp);
  llvm::install_bad_alloc_error_handler(giveUpForMemory);
}

}  // namespace

void withLlvm(const std::function<void()>& work) {
  onLargeStack([&] {
    requireHeadroom();
    static std::once_flag started;
    std::call_once(started, start);
    work();
  });
}

}  // namespace weft
