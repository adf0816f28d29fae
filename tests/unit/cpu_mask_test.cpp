// The lists of CPUs that Linux gives.
#include "os/cpu_mask.h"

#include <gmock/gmock.h>

namespace weft {
namespace {

using testing::ElementsAre;

TEST(CpuMask, ReadsRangesAndSingleCpus) {
  EXPECT_THAT(CpuMask::ofList("0-2,5,2000-2001").cpus(), ElementsAre(0, 1, 2, 5, 2000, 2001));
}

TEST(CpuMask, StopsAtWhatItCannotReadOrHold) {
  EXPECT_THAT(CpuMask::ofList("").cpus(), ElementsAre());
  EXPECT_THAT(CpuMask::ofList("1,x,3").cpus(), ElementsAre(1));
  EXPECT_THAT(CpuMask::ofList("8191-99999999999").cpus(), ElementsAre(8191));
}

}  // namespace
}  // namespace weft
