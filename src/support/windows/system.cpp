#include "support/system.h"

#include <windows.h>

#include <algorithm>
#include <clocale>
#include <cstdio>

#include "support/windows/wide_text.h"

namespace weft {

// The C runtime's copy of the environment misses what a program with another runtime has set.
std::optional<std::string> environmentVariable(const char* name) {
  const std::wstring wideName = toUtf16(name);
  if (GetEnvironmentVariableW(wideName.c_str(), nullptr, 0) == 0) return std::nullopt;
  return toUtf8(wideTextFrom([&](wchar_t* text, DWORD size) {
    return GetEnvironmentVariableW(wideName.c_str(), text, size);
  }));
}

// This C runtime has no locale for one thread alone.
int printPlainly(char* text, size_t capacity, const char* format, double value) {
  const int length = std::snprintf(text, capacity, format, value);
  std::ranges::replace(text, text + std::min<size_t>(length, capacity),
                       *std::localeconv()->decimal_point, '.');
  return length;
}

}  // namespace weft
