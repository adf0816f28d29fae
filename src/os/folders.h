// Where the system wants files to go, and how large it lets them be.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace weft {

// The folder for the caches of all programs. None if the environment names no home. It need not
// exist yet.
std::optional<std::string> userCachesFolder();

// The same for all processes, whatever their environment, so that perf and gdb find files there.
std::string sharedTemporaryPath(const std::string& name);

// With its parents, for this user alone. Does nothing if it exists, or cannot be made.
void createPrivateFolder(const std::string& path);

// To write beyond this would end the process.
uint64_t largestFileBytes();

}  // namespace weft
