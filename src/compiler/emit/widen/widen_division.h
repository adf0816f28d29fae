// Integer division and remainder, which no processor has for vectors.
#pragma once

#include "compiler/emit/widen/packet.h"

namespace weft {

// By a constant, with one 32-bit product. Null unless both operands are known to be below 2^15.
llvm::Value* divideShortNumbers(Packet& packet, llvm::BinaryOperator& division);

llvm::Value* widenDivision(Packet& packet, llvm::BinaryOperator& division);

// Replaces a scalar division by a number that a loop does not change with a multiplication.
void divideByReciprocals(llvm::Module& module);

}  // namespace weft
