// Two drivers in one process. A copy of Weft plays the other: every one of its names could clash,
// and it brings a second LLVM and shares TBB.
#include <dlfcn.h>

#include "support/fixture.h"
#include "support/linux/fork.h"
#include "support/temporary_folder.h"

namespace weft::test {
namespace {

bool runsAKernel(const Rig& rig) {
  std::vector<int> out(1 << 18);
  rig.run("kernel void k(global int* out) { out[get_global_id(0)] = 7; }", {out.size()}, out);
  return out.back() == 7;
}

TEST(OtherDriver, WorksBesideWeftAndItsObjectsAreRefused) {
  inFreshProcess([] {
    const TemporaryFolder vendors;
    const std::string copy = vendors.path() + "/libother.so";
    std::filesystem::copy_file(WEFT_LIBRARY, copy);
    vendors.write("other.icd", copy);
    vendors.write("weft.icd", WEFT_LIBRARY);
    setenv("OCL_ICD_VENDORS", vendors.path().c_str(), 1);
    if (!dlopen(copy.c_str(), RTLD_NOW | RTLD_GLOBAL)) return false;

    const Rig first(0);
    const Rig second(1);
    int value = 0;
    return first.platform != second.platform && runsAKernel(first) && runsAKernel(second) &&
           clEnqueueReadBuffer(first.queue, second.createBuffer(4), CL_TRUE, 0, 4, &value, 0,
                               nullptr, nullptr) == CL_INVALID_MEM_OBJECT;
  });
}

}  // namespace
}  // namespace weft::test
