// From OpenCL C or SPIR-V to a PortableProgram. Every function here is thread-safe.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "compiler/cache/disk_cache.h"
#include "compiler/frontend/binary.h"

namespace weft {

struct BuildResult {
  std::shared_ptr<const Binary> binary;  // Null if the log has an error.
  std::string log;
};

// Makes an executable. Fails with CL_INVALID_BUILD_OPTIONS.
BuildResult buildSource(SourceUnit unit, const DiskCache& cache = {});

// Makes a compiled object. Fails with CL_INVALID_COMPILER_OPTIONS.
BuildResult compileSource(SourceUnit unit, const DiskCache& cache = {});

// Makes an executable or a library. Fails with CL_INVALID_LINKER_OPTIONS.
BuildResult linkBinaries(std::span<const std::shared_ptr<const Binary>> inputs,
                         std::string_view options, const DiskCache& cache = {});

// Makes an executable of a binary that the application had stored. The options cannot change it.
// Fails with CL_INVALID_BUILD_OPTIONS.
BuildResult buildBinary(const Binary& binary, std::string_view options,
                        const DiskCache& cache = {});

// The code of an executable, in the form that Executable takes.
inline std::shared_ptr<const PortableProgram> codeOf(const std::shared_ptr<const Binary>& binary) {
  return {binary, &binary->code};
}

}  // namespace weft
