// What a process on Windows has that one on Linux has not: fibers, and a cache in another place.
#include <windows.h>

#include "api/cache_files.h"
#include "api/small_jobs.h"
#include "support/processes.h"
#include "support/temporary_folder.h"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

TEST(Process, MayBeConfinedToOneCpu) {
  inFreshProcess([] {
    confineToOneCpu();
    const Rig rig;
    return info<cl_uint>(clGetDeviceInfo, rig.device, CL_DEVICE_MAX_COMPUTE_UNITS) == 1 &&
           runsAKernel(rig) && fillsABuffer(rig);
  });
}

// The compiler runs on a fiber of its own.
TEST(Process, KeepsItsThreadsAndFibersAsTheyAre) {
  std::thread([] {
    EXPECT_TRUE(runsAKernel(Rig(), 1));
    EXPECT_FALSE(IsThreadAFiber());
    void* fiber = ConvertThreadToFiber(nullptr);
    EXPECT_TRUE(runsAKernel(Rig(), 2));
    EXPECT_EQ(GetCurrentFiber(), fiber);
    EXPECT_TRUE(ConvertFiberToThread());
  }).join();
}

TEST(Process, LoadsNoGraphicsLibraryForTheDriver) {
  const auto* const base = reinterpret_cast<const char*>(GetModuleHandleW(L"weft.dll"));
  const auto& file = *reinterpret_cast<const IMAGE_NT_HEADERS*>(
      base + reinterpret_cast<const IMAGE_DOS_HEADER*>(base)->e_lfanew);
  const DWORD imports =
      file.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
  std::vector<std::string> names;
  for (const auto* entry = reinterpret_cast<const IMAGE_IMPORT_DESCRIPTOR*>(base + imports);
       entry->Name; ++entry)
    names.emplace_back(base + entry->Name);
  EXPECT_THAT(names, testing::UnorderedElementsAre(
                         "ADVAPI32.dll", "api-ms-win-core-synch-l1-2-0.dll", "KERNEL32.dll",
                         "msvcrt.dll", "ntdll.dll", "ucrtbase.dll"));
}

// Programs from Microsoft's compiler have that runtime, and the driver has another.
TEST(Process, GetsWhatKernelsPrintWhereTheUniversalRuntimeHasPutStdout) {
  inFreshProcess(
      [] {
        const auto universal = [](const char* name) {
          return reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"ucrtbase.dll"), name));
        };
        reinterpret_cast<int (*)(int, int)>(universal("_dup2"))(2, 1);
        void* output = reinterpret_cast<void* (*)(unsigned)>(universal("__acrt_iob_func"))(1);
        reinterpret_cast<int (*)(const char*, void*)>(universal("fputs"))("host, ", output);
        const Rig rig;
        rig.run(R"(kernel void k(void) { printf("kernel"); })", {1});
        return clFinish(rig.queue) == CL_SUCCESS;
      },
      "^host, kernel$");
}

// A fresh process runs the test from its start, and so finds the folder in the environment.
TEST(Cache, LeavesAWarmStartNothingToCompile) {
  std::optional<TemporaryFolder> own;
  constexpr const wchar_t* variable = L"TEST_CACHE_HOME";
  if (!_wgetenv(variable)) _wputenv_s(variable, fs::path(own.emplace().path()).c_str());
  const fs::path home = _wgetenv(variable);
  const auto usesCache = [&] { return useCacheIn(home.string()), runsAKernel(Rig()); };
  inFreshProcess(usesCache);
  const auto cold = filesIn(home / "weft");
  EXPECT_EQ(cold.size(), 3);  // The build, the kernel and the tally.
  Sleep(1100);
  inFreshProcess(usesCache);
  EXPECT_EQ(filesIn(home / "weft"), cold);
  _wputenv_s(variable, L"");
}

}  // namespace
}  // namespace weft::test
