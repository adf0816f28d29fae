// The compiler as a guest, and the disk cache as successive processes see it.
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <thread>

#include "support/fixture.h"
#include "support/processes.h"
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

// Whatever is compiled is stored, so a process that leaves this unchanged has compiled nothing.
std::map<fs::path, fs::file_time_type> filesIn(const TemporaryFolder& home) {
  std::map<fs::path, fs::file_time_type> files;
  for (const auto& file : fs::recursive_directory_iterator(home.path()))
    if (file.is_regular_file()) files[file] = file.last_write_time();
  return files;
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
    const auto cold = filesIn(home);
    // Five builds, two kernels, the variables and the tally.
    expect(cold.size() == 9);
    setenv("WEFT_LOG", "errors", 1);
    expect(childGets(1, "-DVALUE=1") && inForkedChild(linksAndLoads) && filesIn(home) == cold);
  });
}

TEST(Cache, TellsOptionsAndSettingsApart) {
  withCache([](const TemporaryFolder& home) {
    expect(childGets(1, "-DVALUE=1") && childGets(2, "-DVALUE=2"));
    const size_t before = filesIn(home).size();
    setenv("WEFT_WIDTH", "2", 1);
    expect(childGets(1, "-DVALUE=1") && filesIn(home).size() == before + 1);
    setenv("WEFT_CPU", "sse4.2", 1);
    expect(childGets(1, "-DVALUE=1") && filesIn(home).size() == before + 2);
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
    const auto files = filesIn(home);
    second.write("v.h", "#define VALUE 1");
    expect(gets(1) && filesIn(home) == files);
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
    expect(filesIn(home).size() == 2);  // The kernel and the tally.
  });
}

TEST(Cache, IsRebuiltAfterDamage) {
  withCache([](const TemporaryFolder& home) {
    expect(childGets(1, "-DVALUE=1"));
    for (const auto& [path, time] : filesIn(home)) fs::resize_file(path, fs::file_size(path) / 2);
    expect(childGets(1, "-DVALUE=1"));
    for (const auto& [path, time] : filesIn(home)) std::fstream(path).seekp(100) << "overwritten";
    expect(childGets(1, "-DVALUE=1"));
    const auto mended = filesIn(home);
    expect(childGets(1, "-DVALUE=1") && filesIn(home) == mended);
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
      const rlimit fullDisk{};
      return setrlimit(RLIMIT_FSIZE, &fullDisk) == 0 && resultOf(storeValue, "-DVALUE=1") == 1;
    }));
    home.write("weft", "a file in the folder's place");
    expect(childGets(1, "-DVALUE=1"));
    clearenv();
    std::signal(SIGCHLD, SIG_IGN);
    expect(resultOf(storeValue, "-DVALUE=1") == 1);
  });
}

TEST(Compiler, WorksFromAStaticDestructor) {
  inFreshProcess(
      [] {
        std::atexit([] { std::cerr << resultOf(storeValue, "-DVALUE=*out+7"); });
        return resultOf(storeValue, "-DVALUE=1") == 1;
      },
      "^7$");
}

TEST(Compiler, LetsTheProcessExitWhileOtherThreadsBuild) {
  inFreshProcess([] {
    static std::atomic<int> results = 0;
    for (int i = 0; i < 3; ++i)
      std::thread([source = storeValue] {
        while (true) results += resultOf(source, "-DVALUE=1");
      }).detach();
    while (results < 6) std::this_thread::yield();
    return true;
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

TEST(Compiler, WorksInTheChildOfAFork) {
  inFreshProcess(
      [] { return resultOf(storeValue, "-DVALUE=1") == 1 && childGets(2, "-DVALUE=2"); });
}

}  // namespace
}  // namespace weft::test
