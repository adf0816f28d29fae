// What a disk cache holds.
#pragma once

#include <filesystem>
#include <map>

namespace weft::test {

// Whatever is compiled is stored, so a process that leaves this unchanged has compiled nothing.
inline auto filesIn(const std::filesystem::path& home) {
  std::map<std::filesystem::path, std::filesystem::file_time_type> files;
  for (const auto& file : std::filesystem::recursive_directory_iterator(home))
    if (file.is_regular_file()) files[file] = file.last_write_time();
  return files;
}

}  // namespace weft::test
