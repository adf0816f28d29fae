// Finds the source lines of samples. The driver's code has no lines, since a profile must not
// change it. So the code is generated again with lines, and must come out the same.
#pragma once

#include "compiler/cache/digest.h"
#include "tools/offline/annotated_source.h"
#include "tools/offline/kernel_choice.h"

namespace weft {

// How many there are at each offset in the machine code.
using Samples = std::map<uint64_t, uint64_t>;

// The choice has a plan, and a program with line tables. Returns false, and adds nothing, unless
// the code has that digest.
bool addSamples(const KernelChoice& choice, const Digest& digest, const Samples& samples,
                AnnotatedSource& source);

}  // namespace weft
