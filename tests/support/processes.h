// Runs part of a test in another process.
#pragma once

#include <gtest/gtest.h>

#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <functional>
#include <string>

#include "support/sanitizers.h"
#include "support/usage.h"

namespace weft::test {

inline constexpr bool isSanitized = WEFT_HAS_ASAN + WEFT_HAS_TSAN > 0;

// A pattern for what AddressSanitizer says when the compiler first switches stacks.
inline constexpr const char* stackSwitchNote = "(==[0-9]+==WARNING: ASan doesn't fully[^\n]*\n)";

// `body` says whether all was well. `output` is a pattern for all that goes to stderr.
inline void inFreshProcess(const std::function<bool()>& body, std::string output = "^$") {
  if (output.starts_with('^')) output.insert(1, stackSwitchNote + std::string("*"));
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((alarm(120), std::exit(body() ? 0 : 1)), testing::ExitedWithCode(0), output);
}

// For a body that LeakSanitizer would object to, as it does to a compilation that was abandoned.
inline void inLeakyProcess(const std::function<bool()>& body) {
  inFreshProcess([&]() -> bool { _exit(body() ? 0 : 1); });
}

inline bool inForkedChild(const std::function<bool()>& body) {
  const pid_t child = fork();
  if (child == 0) alarm(120), _exit(body() ? 0 : 1);
  int status = 1;
  return waitpid(child, &status, 0) == child && status == 0;
}

// These change the whole process, so they are for one that a test has to itself.

inline void useCacheIn(const std::string& folder) {
  unsetenv("WEFT_CACHE_SIZE");
  setenv("XDG_CACHE_HOME", folder.c_str(), 1);
}

inline void allowOnlyMoreMemory(size_t bytes) {
  const rlimit limit{Usage::ofProcess().mappedBytes + bytes, RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &limit);
}

inline void confineToOneCpu() {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
}

}  // namespace weft::test
