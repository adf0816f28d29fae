// Runs part of a test in another process.
#pragma once

#include <gtest/gtest.h>

#include <sys/wait.h>
#include <unistd.h>

#include <functional>
#include <string>

namespace weft::test {

// `body` says whether all was well. `output` is a pattern for all that goes to stderr.
inline void inFreshProcess(const std::function<bool()>& body, std::string output = "^$") {
  // AddressSanitizer says this when the compiler first switches stacks.
  if (output.starts_with('^')) output.insert(1, "(==[0-9]+==WARNING: ASan doesn't fully[^\n]*\n)*");
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((alarm(120), std::exit(body() ? 0 : 1)), testing::ExitedWithCode(0), output);
}

inline bool inForkedChild(const std::function<bool()>& body) {
  const pid_t child = fork();
  if (child == 0) alarm(120), _exit(body() ? 0 : 1);
  int status = 1;
  return waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace weft::test
