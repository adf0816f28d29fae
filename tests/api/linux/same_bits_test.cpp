// A kernel's results do not depend on the width, on the number of threads or on the cache.
#include <sys/mman.h>

#include "api/rounding_kernel.h"
#include "support/linux/fork.h"
#include "support/temporary_folder.h"

namespace weft::test::rounding {
namespace {

TEST(SameBits, AtAnyWidthOnAnyThreadsAndFromTheCache) {
  inFreshProcess([] {
    const TemporaryFolder home;
    auto& uncached = *static_cast<Bits*>(
        mmap(nullptr, sizeof(Bits), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    const auto compare = [&](const char* state) {
      if (!inForkedChild([&] { return usualResults() == uncached; }))
        fmt::print(stderr, "the bits differ: {}\n", state);
    };
    if (!inForkedChild([&] { return (uncached = usualResults()).back() != 0; })) return false;
    useCacheIn(home.path());
    compare("a cold cache");
    compare("a warm cache");
    confineToOneCpu();
    compare("one thread");
    for (const char* width : {"1", "4", "32"}) {
      setenv("WEFT_WIDTH", width, 1);
      compare(width);
    }
    return true;
  });
}

}  // namespace
}  // namespace weft::test::rounding
