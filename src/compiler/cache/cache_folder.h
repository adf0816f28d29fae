// Where the disk cache lies, and which files in that folder are its own.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weft {

// This file is as many bytes long as the entries fill blocks. Appending to it is an atomic sum.
inline constexpr const char* cacheTallyName = "tally";

// None if the environment names no home. The folder need not exist yet.
std::optional<std::string> userCacheFolder();

// True also of one that is half written.
bool isCacheEntry(std::string_view name);

}  // namespace weft
