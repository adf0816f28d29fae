// Plans that are measured while the program runs. Which one wins depends on the clock, so these
// tests only wait for a comparison, and look at what must hold whichever does.
#include <fstream>

#include "support/fixture.h"
#include "support/linux/fork.h"
#include "support/temporary_folder.h"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

// Uneven work, whose result would show a change in the order or the fusing of any operation.
class Orbits {
 public:
  bool givesTheSameBits() const { return run() == first_; }

 private:
  std::vector<cl_uint> run() const {
    std::vector<cl_uint> out(size_t{500} * 90);
    rig_.run(kernel_.get(), {{500, 90}, {}}, out);
    return out;
  }

  Rig rig_;
  KernelHandle kernel_ = rig_.buildKernel(R"(
    kernel void orbits(global float* out) {
      int x = get_global_id(0), y = get_global_id(1);
      float value = x * 0.001f + 0.1f;
      for (int i = 0; i < 300 + 10 * y + x % 7; ++i) value = 3.9f * value * (1 - value) + 1e-4f * y / (i + 1);
      out[y * 500 + x] = value;
    })");
  std::vector<cl_uint> first_ = run();
};

// A cache and a profile, for a process that has not used the driver yet and for its children.
class Surroundings {
 public:
  Surroundings() {
    useCacheIn(home_.path());
    setenv("WEFT_PROFILE", profile_.c_str(), 1);
  }

  // Whether a process has compared two plans, or has started from such a comparison, since the last
  // call. Only those records name a plan.
  bool takeComparison() const {
    std::ifstream file(profile_);
    const std::string records(std::istreambuf_iterator<char>(file), {});
    fs::remove(profile_);
    return records.find("along dimension") != std::string::npos;
  }

 private:
  TemporaryFolder home_;
  std::string profile_ = home_.path() + "/profile";
};

bool keepsItsBitsThroughTwoComparisons(const Surroundings& surroundings) {
  const Orbits orbits;
  for (int comparisons = 0; comparisons < 2; comparisons += surroundings.takeComparison())
    if (!orbits.givesTheSameBits()) return false;
  return true;
}

TEST(Tuning, KeepsTheBitsOfResults) {
  inFreshProcess([] { return keepsItsBitsThroughTwoComparisons(Surroundings()); });
}

TEST(Tuning, WorksOnOneCpuWithACacheThatCannotBeWritten) {
  inFreshProcess([] {
    confineToOneCpu();
    const Surroundings surroundings;
    useCacheIn("/dev/null/cache");
    return keepsItsBitsThroughTwoComparisons(surroundings);
  });
}

TEST(Tuning, LetsTheProcessForkAndExitAtAnyMoment) {
  if (isSanitized) GTEST_SKIP() << "a sanitizer cannot follow a fork beside other threads";
  inFreshProcess([] {
    const Surroundings surroundings;
    const Orbits orbits;
    const auto launchAndExit = [&]() -> bool { std::exit(orbits.givesTheSameBits() ? 0 : 1); };
    while (!surroundings.takeComparison())
      if (!orbits.givesTheSameBits() || !inForkedChild(launchAndExit)) return false;
    return true;
  });
}

TEST(Tuning, AddsUpTheTimeOfShortRuns) {
  inFreshProcess([] {
    const Surroundings surroundings;
    const auto shortRun = []() -> bool {
      static const Orbits& neverReleased = *new Orbits;
      for (int launch = 0; launch < 4; ++launch)
        if (!neverReleased.givesTheSameBits()) std::exit(1);
      std::exit(0);
    };
    while (!surroundings.takeComparison())
      if (!inForkedChild(shortRun)) return false;
    return true;
  });
}

TEST(Tuning, TriesPlansThatAnotherProcessHasCompiled) {
  inFreshProcess([] {
    const Surroundings surroundings;
    const auto compileEveryPlan = [] {
      setenv("WEFT_TUNE", "rotate", 1);
      return Orbits().givesTheSameBits();
    };
    return inForkedChild(compileEveryPlan) && keepsItsBitsThroughTwoComparisons(surroundings);
  });
}

TEST(Tuning, IsSharedByManyProcessesAndCanBeTurnedOff) {
  inFreshProcess([] {
    const Surroundings surroundings;
    setenv("WEFT_TUNE", "full", 1);
    std::vector<pid_t> children;
    for (int i = 0; i < 4; ++i)
      if (children.emplace_back(fork()) == 0) {
        const Orbits orbits;
        for (int launch = 0; launch < 40; ++launch)
          if (!orbits.givesTheSameBits()) _exit(1);
        _exit(0);
      }
    for (const pid_t child : children)
      if (int status = 1; waitpid(child, &status, 0) != child || status != 0) return false;
    while (!surroundings.takeComparison())
      inForkedChild([] { return Orbits().givesTheSameBits(); });

    const auto startsFromThem = [&](const char* mode) {
      setenv("WEFT_TUNE", mode, 1);
      return inForkedChild([] { return Orbits().givesTheSameBits(); }) &&
             surroundings.takeComparison();
    };
    return startsFromThem("1") && !startsFromThem("0");
  });
}

}  // namespace
}  // namespace weft::test
