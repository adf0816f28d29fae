// What a compilation takes from outside the application's own input.
#pragma once

#include <llvm/Support/ErrorOr.h>

#include "compiler/cache/digest.h"
#include "compiler/frontend/binary.h"

namespace weft {

struct Surroundings {
  struct File {
    std::string path;
    std::optional<Digest> contents;  // Absent if there was no file to read.
  };

  std::vector<File> files;     // Every path that was tried.
  bool includesClock = false;  // Through __DATE__ or __TIME__.
};

// Reads a file for an #include, and notes what it found in `surroundings` and in `unit`.
llvm::ErrorOr<std::string> readInclude(const std::string& path, Surroundings& surroundings,
                                       SourceUnit& unit);

// If every file is still as it was, adds them to `unit` as the compilation did, and returns true.
bool readAgain(const Surroundings& surroundings, SourceUnit& unit);

}  // namespace weft
