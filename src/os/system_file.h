// Reads the small files of /proc and /sys.
#pragma once

#include <charconv>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

namespace weft {

// Empty if the file cannot be read.
inline std::string firstLine(const std::string& path) {
  std::string line;
  std::ifstream file(path);
  std::getline(file, line);
  return line;
}

inline std::vector<std::string> linesOf(const std::string& path) {
  std::vector<std::string> lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

inline std::optional<size_t> leadingNumber(std::string_view text) {
  size_t value = 0;
  if (std::from_chars(text.begin(), text.end(), value).ec != std::errc()) return std::nullopt;
  return value;
}

inline std::optional<size_t> numberIn(const std::string& path) {
  return leadingNumber(firstLine(path));
}

}  // namespace weft
