// The end of a driver that a loader has opened: by dlclose, or at exit before the program's own.
#include <dlfcn.h>

#include "support/fixture.h"
#include "support/linux/fork.h"

namespace weft::test {
namespace {

// A copy on every core asks for TBB's workers, whose library has been destroyed by then.
TEST(Unloading, AtExitLeavesLargeCommandsWorking) {
  static constexpr auto copy = [] {
    const Rig rig;
    const std::vector<int> values(4 << 20, 7);
    return rig.read<int>(rig.bufferOf(values)).back();
  };
  inFreshProcess(
      [] {
        std::atexit([] { fmt::print(stderr, "got {}", copy()); });
        return copy() == 7;
      },
      "^got 7$");
}

TEST(Unloading, ByDlcloseLeavesObjectsValid) {
  inFreshProcess([] {
    void* library = dlopen(WEFT_LIBRARY, RTLD_NOW);
    const auto createContext = reinterpret_cast<decltype(&clCreateContextFromType)>(
        dlsym(library, "clCreateContextFromType"));
    const ContextHandle context =
        create(createContext, nullptr, CL_DEVICE_TYPE_CPU, nullptr, nullptr);
    // Large enough to start a thread, which is still awake when the library is closed.
    std::vector<char> bytes(8 << 20);
    const MemHandle buffer =
        create(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data());
    std::vector<int> out(1);
    if (dlclose(library) != 0) return false;
    Rig().run("kernel void k(global int* out) { *out = 3; }", {1}, out);
    return out[0] == 3 && info<size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE) == bytes.size();
  });
}

}  // namespace
}  // namespace weft::test
