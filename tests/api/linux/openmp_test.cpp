// The device's CPUs in a process whose main thread an OpenMP runtime has bound.
#include <dlfcn.h>

#include <future>

#include "support/fixture.h"
#include "support/linux/fork.h"

namespace weft::test {
namespace {

int cpusOfThisThread() {
  cpu_set_t mask;
  sched_getaffinity(0, sizeof mask, &mask);
  return CPU_COUNT(&mask);
}

// Nobody waits for the command, so a worker runs it.
int cpusOfAWorker(const Rig& rig) {
  static std::promise<int> count;
  const auto note = [](void*) { count.set_value(cpusOfThisThread()); };
  check(
      clEnqueueNativeKernel(rig.queue, note, nullptr, 0, 0, nullptr, nullptr, 0, nullptr, nullptr));
  return count.get_future().get();
}

// A child has the same quota, and so as many compute units as there are without OpenMP.
bool hasSeveralUnits() {
  return inForkedChild(
      [] { return info<cl_uint>(clGetDeviceInfo, Rig().device, CL_DEVICE_MAX_COMPUTE_UNITS) > 1; });
}

struct Binding {
  const char* runtime;
  const char* variable;
  const char* value;

  // GNU's runtime binds as it is loaded, and LLVM's at its first use.
  void apply() const {
    setenv(variable, value, 1);
    setenv("KMP_WARNINGS", "0", 1);
    if (void* library = dlopen(runtime, RTLD_NOW))
      reinterpret_cast<int (*)()>(dlsym(library, "omp_get_place_num"))();
  }
};

constexpr Binding bindings[] = {{"libgomp.so.1", "OMP_PROC_BIND", "true"},
                                {"libgomp.so.1", "OMP_PLACES", "threads"},
                                {"libgomp.so.1", "GOMP_CPU_AFFINITY", "0-1023"},
                                {"libomp.so.5", "OMP_PROC_BIND", "true"},
                                {"libomp.so.5", "KMP_AFFINITY", "granularity=fine,compact"}};

TEST(OpenMp, LeavesTheDeviceAndItsWorkersEveryCpu) {
  for (const Binding& binding : bindings)
    inFreshProcess([&] {
      const int cpus = cpusOfThisThread();
      const bool hadSeveralUnits = hasSeveralUnits();
      binding.apply();
      const Rig rig;
      return hasSeveralUnits() == hadSeveralUnits && cpusOfAWorker(rig) == cpus;
    });
}

TEST(OpenMp, DoesNotWidenTheMaskThatTheProcessWasGiven) {
  for (const Binding& binding : bindings)
    inFreshProcess([&] {
      confineToOneCpu();
      binding.apply();
      const Rig rig;
      return !hasSeveralUnits() && cpusOfAWorker(rig) == 1;
    });
}

}  // namespace
}  // namespace weft::test
