// What libFuzzer, or replay.cpp, calls with each input.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace weft::test {

inline std::string_view textOf(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// libFuzzer keeps the input that ends the process.
inline void insist(bool condition, const char* rule) {
  if (condition) return;
  std::fprintf(stderr, "This does not hold: %s\n", rule);
  std::abort();
}

}  // namespace weft::test
