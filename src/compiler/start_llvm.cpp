#include "compiler/start_llvm.h"

#include <mutex>
#include <span>

#include "support/large_stack.h"

// icd/late_constructors.ld defines these. A program that is linked without it has none left to run.
using Constructor = void (*)();
extern "C" [[gnu::weak, gnu::visibility("hidden")]] const Constructor weftLateConstructors[];
extern "C" [[gnu::weak, gnu::visibility("hidden")]] const Constructor weftLateConstructorsEnd[];

namespace weft {

void withLlvm(const std::function<void()>& work) {
  onLargeStack([&] {
    static std::once_flag started;
    std::call_once(started, [] {
      for (const Constructor construct : std::span(weftLateConstructors, weftLateConstructorsEnd))
        construct();
    });
    work();
  });
}

}  // namespace weft
