// The compiler as a guest, and the disk cache as successive processes see it.
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <thread>

#include "api/cache_files.h"
#include "failing_allocator.h"
#include "support/cpu_level.h"
#include "support/fixture.h"
#include "support/linux/fork.h"
#include "support/temporary_folder.h"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

const std::string storeValue = "kernel void k(global int* out) { *out = VALUE; }";

int resultOf(const Rig& rig, cl_program program) {
  std::vector<int> out(1);
  rig.run(KernelHandle(create(clCreateKernel, program, "k")).get(), {1}, out);
  return out[0];
}

int resultOf(const std::string& source, const std::string& options) {
  const Rig rig;
  return resultOf(rig, rig.buildProgram(source, options));
}

// Runs `body` in a process that has not used the driver, so that each of its children starts anew.
// Their cache is in `home`.
void withCache(const std::function<void(const TemporaryFolder& home)>& body) {
  inFreshProcess([&] {
    const TemporaryFolder home;
    useCacheIn(home.path());
    body(home);
    return true;
  });
}

// A fresh process fails by what it writes to stderr.
void expect(bool condition, int line = __builtin_LINE()) {
  if (!condition) std::cerr << "failed at line " << line << '\n';
}

bool childGets(int expected, const std::string& options, const std::string& source = storeValue) {
  return inForkedChild([&] { return resultOf(source, options) == expected; });
}

bool linksAndLoads() {
  const Rig rig;
  const ProgramHandle units[] = {
      rig.createProgram("global int base = 4; int f(void) { int unset; return base + unset * 0; }"),
      rig.createProgram("int f(void);" + storeValue)};
  for (const ProgramHandle& unit : units)
    check(clCompileProgram(unit, 0, nullptr, "-cl-std=CL3.0 -DVALUE=f() -Wall", 0, nullptr, nullptr,
                           nullptr, nullptr));
  const cl_program inputs[] = {units[0], units[1]};
  const ProgramHandle linked =
      create(clLinkProgram, rig.context.get(), 0, nullptr, "", 2, &inputs[0], nullptr, nullptr);

  const ProgramHandle loaded = rig.loadBinary(Rig::binaryOf(linked));
  check(clBuildProgram(loaded, 0, nullptr, "", nullptr, nullptr));
  return resultOf(rig, linked) == 4 && resultOf(rig, loaded) == 4 &&
         rig.buildLog(units[0]).find("'unset'") != std::string::npos;
}

TEST(Cache, LeavesAWarmStartNothingToCompile) {
  withCache([](const TemporaryFolder& home) {
    expect(childGets(1, "-DVALUE=1") && inForkedChild(linksAndLoads));
    const auto cold = filesIn(home.path());
    // Five builds, two kernels, the variables and the tally.
    expect(cold.size() == 9);
    setenv("WEFT_LOG", "errors", 1);
    expect(childGets(1, "-DVALUE=1") && inForkedChild(linksAndLoads) &&
           filesIn(home.path()) == cold);
  });
}

TEST(Cache, TellsOptionsAndSettingsApart) {
  withCache([](const TemporaryFolder& home) {
    expect(childGets(1, "-DVALUE=1") && childGets(2, "-DVALUE=2"));
    const size_t before = filesIn(home.path()).size();
    setenv("WEFT_WIDTH", "2", 1);
    expect(childGets(1, "-DVALUE=1") && filesIn(home.path()).size() == before + 1);
    if (isAArch64) return;  // It has one level.
    setenv("WEFT_CPU", "sse4.2", 1);
    expect(childGets(1, "-DVALUE=1") && filesIn(home.path()).size() == before + 2);
  });
}

TEST(Cache, SeesHeadersChangeAppearAndVanish) {
  withCache([](const TemporaryFolder& home) {
    const TemporaryFolder first;
    const TemporaryFolder second;
    const auto gets = [&](int expected) {
      return childGets(
          expected, first.includeOption() + second.includeOption(),
          "#if __has_include(<v.h>)\n#include <v.h>\n#else\n#define VALUE 9\n#endif\n" +
              storeValue);
    };
    expect(gets(9));
    second.write("v.h", "#define VALUE 1");
    expect(gets(1));
    const auto files = filesIn(home.path());
    second.write("v.h", "#define VALUE 1");
    expect(gets(1) && filesIn(home.path()) == files);
    second.write("v.h", "#define VALUE 2");
    expect(gets(2));
    first.write("v.h", "#define VALUE 3");
    expect(gets(3));
    fs::remove(first.path() + "/v.h");
    expect(gets(2));
  });
}

TEST(Cache, KeepsNoBuildThatReadsTheClock) {
  withCache([](const TemporaryFolder& home) {
    expect(childGets(9, "-DVALUE=sizeof(__TIME__)"));
    expect(filesIn(home.path()).size() == 2);  // The kernel and the tally.
  });
}

TEST(Cache, IsRebuiltAfterDamage) {
  withCache([](const TemporaryFolder& home) {
    expect(childGets(1, "-DVALUE=1"));
    for (const auto& [path, time] : filesIn(home.path()))
      fs::resize_file(path, fs::file_size(path) / 2);
    expect(childGets(1, "-DVALUE=1"));
    for (const auto& [path, time] : filesIn(home.path()))
      std::fstream(path).seekp(100) << "overwritten";
    expect(childGets(1, "-DVALUE=1"));
    const auto mended = filesIn(home.path());
    expect(childGets(1, "-DVALUE=1") && filesIn(home.path()) == mended);
  });
}

TEST(Cache, ServesManyProcessesAtOnceWhileItIsPruned) {
  withCache([](const TemporaryFolder&) {
    setenv("WEFT_CACHE_SIZE", "24K", 1);
    for (int child = 0; child < 6; ++child) {
      if (fork() != 0) continue;
      for (int i = child; i < child + 4; ++i)
        expect(resultOf(storeValue, "-DVALUE=" + std::to_string(i % 4)) == i % 4);
      _exit(0);
    }
    for (int status = 0; wait(&status) > 0;) expect(status == 0);
  });
}

TEST(Cache, FallsBackOnTheHomeFolderAndCanBeTurnedOff) {
  withCache([](const TemporaryFolder& home) {
    setenv("XDG_CACHE_HOME", "relative", 1);
    setenv("HOME", home.path().c_str(), 1);
    setenv("WEFT_CACHE_SIZE", "0", 1);
    expect(childGets(1, "-DVALUE=1") && fs::is_empty(home.path()));
    setenv("WEFT_CACHE_SIZE", "1G", 1);
    expect(childGets(1, "-DVALUE=1") && !fs::is_empty(home.path() + "/.cache/weft"));
  });
}

TEST(Compiler, NeedsNoHomeDiskOrOtherProgram) {
  withCache([](const TemporaryFolder& home) {
    expect(inForkedChild([] {
      // A sanitizer's notes would be the one write that raised SIGXFSZ, since stderr is a file.
      std::freopen("/dev/null", "w", stderr);
      const rlimit fullDisk{};
      return setrlimit(RLIMIT_FSIZE, &fullDisk) == 0 && resultOf(storeValue, "-DVALUE=1") == 1;
    }));
    home.write("weft", "a file in the folder's place");
    expect(childGets(1, "-DVALUE=1"));
    clearenv();
    std::signal(SIGCHLD, SIG_IGN);
    expect(resultOf(storeValue, "-DVALUE=1") == 1);
    std::signal(SIGCHLD, SIG_DFL);  // LeakSanitizer waits for a child of its own at exit.
  });
}

TEST(Compiler, LeavesNoFileOpen) {
  withCache([](const TemporaryFolder& home) {
    home.write("v.h", "#define VALUE N");
    const auto openFilesAfter = [&](int n) {
      const std::string options = "-DN=" + std::to_string(n) + home.includeOption();
      expect(resultOf("#include <v.h>\n" + storeValue, options) == n);
      return Usage::ofProcess().openFiles;
    };
    const auto first = openFilesAfter(1);
    expect(openFilesAfter(1) == first && openFilesAfter(2) == first);
  });
}

// Goes through all that compiles, and allocates nothing of its own.
cl_int buildAndLaunch(const Rig& rig, cl_program program, cl_mem out) {
  cl_int status = clBuildProgram(program, 0, nullptr, "-cl-std=CL3.0", nullptr, nullptr);
  if (status != CL_SUCCESS) return status;
  const KernelHandle kernel = clCreateKernel(program, "k", &status);
  if (status != CL_SUCCESS) return status;
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
  status = clEnqueueTask(rig.queue, kernel, 0, nullptr, nullptr);
  return status == CL_SUCCESS ? clFinish(rig.queue) : status;
}

constexpr const char* storeFour =
    "global float x = 16; kernel void k(global int* out) { *out = sqrt(x); }";

// There are tens of thousands, so the first are all tried, and then fewer and fewer.
TEST(Compiler, SurvivesTheFailureOfAnAllocation) {
  inLeakyProcess([] {
    Rig rig;
    rig.stopKeepingMessages();
    const ProgramHandle program = rig.createProgram(storeFour);
    const MemHandle out = rig.createBuffer(sizeof(int));
    check(buildAndLaunch(rig, program, out));
    for (int successes = 0;; successes += 1 + successes / 24) {
      const FailingAllocator allocator(successes);
      const cl_int status = buildAndLaunch(rig, program, out);
      if (!allocator.hasFailed) break;
      expect(status == CL_OUT_OF_HOST_MEMORY || status == CL_SUCCESS);
    }
    return rig.read<int>(out)[0] == 4;
  });
}

// Each child meets its limit at another point of its first compilation.
TEST(Compiler, WorksAgainAfterTheSystemHasRefusedMemory) {
  if (isSanitized) GTEST_SKIP() << "a sanitizer ends a process that has no address space left";
  inFreshProcess([] {
    for (size_t mebibytes = 255; mebibytes < 300; mebibytes += 2)
      expect(inForkedChild([&] {
        const Rig rig;
        const ProgramHandle program = rig.createProgram(storeFour);
        const MemHandle out = rig.createBuffer(sizeof(int));
        allowOnlyMoreMemory(mebibytes << 20);
        const cl_int status = buildAndLaunch(rig, program, out);
        allowOnlyMoreMemory(size_t{1} << 30);
        return (status == CL_SUCCESS || status == CL_OUT_OF_HOST_MEMORY ||
                status == CL_OUT_OF_RESOURCES) &&
               buildAndLaunch(rig, program, out) == CL_SUCCESS;
      }));
    return true;
  });
}

TEST(Compiler, FinishesInAChildWhatAnotherThreadWasCompilingAtTheFork) {
  inFreshProcess([] {
    const Rig rig;
    const std::string source =
        "kernel void k(global int* out) { *out = erf(lgamma(*out + 9.0)) + 2; }";
    const auto launch = [&](cl_kernel kernel) {
      return clEnqueueTask(rig.queue, kernel, 0, nullptr, nullptr) == CL_SUCCESS;
    };
    const MemHandle out = rig.bufferOf(std::vector{0});
    const KernelHandle kernels[] = {rig.buildKernel(source), rig.buildKernel(source)};
    for (const KernelHandle& kernel : kernels)
      check(clSetKernelArg(kernel, 0, sizeof(cl_mem), out.address()));
    // LLVM's statics are set up by now, and the next launch is nearly all compilation.
    expect(launch(kernels[0]) && clFinish(rig.queue) == CL_SUCCESS);
    std::atomic<bool> hasStarted = false;
    const std::jthread compiler([&] { hasStarted = true, launch(kernels[1]); });
    while (!hasStarted) std::this_thread::yield();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    return inForkedChild([&] { return launch(kernels[1]); });
  });
}

TEST(Compiler, WorksInTheChildOfAFork) {
  inFreshProcess(
      [] { return resultOf(storeValue, "-DVALUE=1") == 1 && childGets(2, "-DVALUE=2"); });
}

}  // namespace
}  // namespace weft::test
