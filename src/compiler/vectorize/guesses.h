// Shapes that hold in most packets but cannot be proven: a clamp that does nothing, an index that
// does not wrap, a bounds check that every lane passes. Each has a scalar test on the first and
// last lane of a row.
#pragma once

#include <optional>

#include "compiler/vectorize/shape_analysis.h"

namespace weft {

class Packet;

// A shape better than `proven`. It is regular where emitGuessTest can confirm it, and else likely.
std::optional<Shape> guessedShape(const llvm::Instruction& instruction, const Shape& proven,
                                  const ShapeAnalysis& shapes);

// The shape that a phi has if the packet comes by an edge that keeps its stride.
std::optional<Shape> guessedShape(const llvm::PHINode& phi, const ShapeAnalysis& shapes);
// Whether this is one of the other edges.
bool breaksGuess(const llvm::BasicBlock& from, const llvm::BasicBlock& to,
                 const ShapeAnalysis& shapes);

// Whether the guess fails seldom enough, and early enough, to be worth running a packet twice.
bool isSafeBet(const llvm::Instruction& instruction, const ShapeAnalysis& shapes);

// An i1 that is true if the guess holds. All lanes are active.
llvm::Value* emitGuessTest(Packet& packet, const llvm::Instruction& instruction);

// An i1 that is true only if `condition` is in every lane; null if that takes more than scalar
// code.
llvm::Value* emitHoldsInAllLanes(Packet& packet, const llvm::Value& condition);

}  // namespace weft
