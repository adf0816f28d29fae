#include "support/system.h"

#include <clocale>
#include <cstdio>
#include <cstdlib>

namespace weft {

std::optional<std::string> environmentVariable(const char* name) {
  const char* value = secure_getenv(name);
  return value ? std::optional<std::string>(value) : std::nullopt;
}

int printPlainly(char* text, size_t capacity, const char* format, double value) {
  static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  // This affects the calling thread alone.
  const locale_t previous = uselocale(plain);
  const int length = std::snprintf(text, capacity, format, value);
  uselocale(previous);
  return length;
}

}  // namespace weft
