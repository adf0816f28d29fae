// Generates the kernel's parameters, and the arguments that they get.
#pragma once

#include "random/scope.h"

namespace weft::random {

// The host does not lay out records, so arguments have the other types.
Type argumentType(const Scope& scope);

// Makes the newest symbol an argument of the kernel, with random contents.
void pass(const Scope& scope);

// A buffer in which each work-item owns `slots` elements.
Symbol addOutput(Scope& scope, Type type, int64_t slots);

// Some tables, values and outputs, and perhaps a tally.
void addArguments(Scope& scope);

}  // namespace weft::random
