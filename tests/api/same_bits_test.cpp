// A kernel's results do not depend on its variant.
#include "api/rounding_kernel.h"

namespace weft::test::rounding {
namespace {

// There are more local sizes than get a variant of their own.
TEST(SameBits, InEveryVariant) {
  const Rig rig;
  const KernelHandle kernel = rig.buildKernel(source);
  const Bits first = resultsOf(rig, kernel, 1);
  EXPECT_TRUE(resultsOf(rig, kernel, 64, /*sharesBuffer=*/true) == first);
  for (const size_t size : {2, 3, 5, 8, 16, 60, 64, 256, 3840})
    EXPECT_TRUE(resultsOf(rig, kernel, size) == first) << size;
}

}  // namespace
}  // namespace weft::test::rounding
