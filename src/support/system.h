// The little that this layer needs of the operating system. All else is in src/os.
#pragma once

#include <optional>
#include <string>

namespace weft {

#ifdef _WIN32
inline constexpr bool isWindows = true;
#else
inline constexpr bool isWindows = false;
#endif

// In UTF-8 on Windows. None if it is not set, or the program has more rights than its user.
std::optional<std::string> environmentVariable(const char* name);

// As snprintf does in the locale "C", whichever the application has chosen.
int printPlainly(char* text, size_t capacity, const char* format, double value);

}  // namespace weft
