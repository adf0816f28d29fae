// Gathers a profile's records by variant, and builds their programs again with line tables.
#pragma once

#include <memory>

#include "compiler/frontend/binary.h"
#include "compiler/instrument/profile_log.h"
#include "compiler/instrument/profiled_code.h"
#include "tools/offline/line_samples.h"

namespace weft {

struct RecordedProgram {
  size_t number;  // From 1, in the order of first builds.
  std::vector<SourceUnit> units;
  std::shared_ptr<const Binary> withLines;  // Null if it cannot be built.
};

struct SampledCode {
  uint64_t sampleCount() const;

  ProfiledCode code;
  Samples samples;
};

struct RecordedVariant {
  // Needs: the program could be built.
  KernelChoice choiceOf(const SampledCode& sampled) const;
  // The code that ran longest.
  const SampledCode& inUse() const;
  uint64_t sampleCount() const;

  std::string kernel;
  std::shared_ptr<RecordedProgram> program;
  std::vector<SampledCode> codes;  // One for each plan that was loaded.
  // Each launch is counted for one variant of its kernel, the one that fits its sizes best.
  std::vector<const ProfileRecord*> launches;
};

// Those that ran longest come first. They point into `records`.
std::vector<RecordedVariant> variantsIn(std::span<const ProfileRecord> records,
                                        const std::optional<std::string>& onlyKernel);

}  // namespace weft
