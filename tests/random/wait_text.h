// Prints a wait for a flag, and the store that ends it.
#pragma once

#include "random/tree.h"

namespace weft::random {

// `parts` are the texts of the statement's expressions.
std::string waitText(const Statement& wait, std::span<const std::string> parts);
// The function that such a wait calls, if any.
std::string waitHelperText(const Statement& wait);

std::string signalText(const Statement& signal, std::span<const std::string> parts);

}  // namespace weft::random
