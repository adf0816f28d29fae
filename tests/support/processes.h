// Runs part of a test in another process.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>
#include <string>

#include "support/sanitizers.h"

namespace weft::test {

inline constexpr bool isSanitized = WEFT_HAS_ASAN + WEFT_HAS_TSAN > 0;

// A pattern for what AddressSanitizer says when the compiler first switches stacks.
inline constexpr const char* stackSwitchNote = "(==[0-9]+==WARNING: ASan doesn't fully[^\n]*\n)";

// For an extended regular expression, which GoogleTest's own matchers lack on Windows.
testing::Matcher<const std::string&> containsPattern(const std::string& pattern);

// So that a process that hangs fails its test.
void endProcessInTwoMinutes();

// `body` says whether all was well. `output` is a pattern for all that goes to stderr.
inline void inFreshProcess(const std::function<bool()>& body, std::string output = "^$") {
  if (output.starts_with('^')) output.insert(1, stackSwitchNote + std::string("*"));
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((endProcessInTwoMinutes(), std::exit(body() ? 0 : 1)), testing::ExitedWithCode(0),
              containsPattern(output));
}

// For a body that LeakSanitizer would object to, as it does to a compilation that was abandoned.
inline void inLeakyProcess(const std::function<bool()>& body) {
  inFreshProcess([&]() -> bool { std::_Exit(body() ? 0 : 1); });
}

// These change the whole process, so they are for one that a test has to itself.
void useCacheIn(const std::string& folder);
void allowOnlyMoreMemory(size_t bytes);
void confineToOneCpu();
// Waits for the thread. The system may raise the size to its minimum.
void onThreadWithStack(size_t bytes, std::function<void()> body);

}  // namespace weft::test
