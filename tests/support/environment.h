// Changes the environment in which the driver reads its settings.
#pragma once

#include <cstdlib>

namespace weft::test {

// Returns whether it could.
inline bool setVariable(const char* name, const char* value) {
#ifdef _WIN32
  return _putenv_s(name, value) == 0;
#else
  return setenv(name, value, /*overwrite=*/1) == 0;
#endif
}

// Leaves a value that is there.
inline bool setDefault(const char* name, const char* value) {
  return std::getenv(name) || setVariable(name, value);
}

}  // namespace weft::test
