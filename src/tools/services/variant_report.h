// What there is to say about a variant that a profile has recorded.
#pragma once

#include "tools/offline/kernel_text.h"
#include "tools/services/recorded_variants.h"

namespace weft {

// With a heading, and with the time of each line.
Explanation reportOn(const RecordedVariant& variant);

// Writes the source of each program, and each variant's report, IR and assembly. `reports` has one
// for each variant.
void dumpVariants(const std::string& folder, std::span<const RecordedVariant> variants,
                  std::span<const Explanation> reports);

}  // namespace weft
