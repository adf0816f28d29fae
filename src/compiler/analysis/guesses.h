// Shapes that hold in most packets but cannot be proven: a clamp that does nothing, an index that
// does not wrap, a bounds check that every lane passes. Each has a scalar test on the first and
// last lane of a row.
#pragma once

#include <optional>

#include "compiler/analysis/shape_analysis.h"

namespace weft {

// An instruction seen as a function of its one operand that has a stride.
struct GuessPattern {
  enum class Kind {
    extension,   // Keeps the stride unless the operand wraps.
    clamp,       // Leaves the operand as it is.
    choice,      // A select that picks the operand.
    quotient,    // Is the same along a row.
    remainder,   // Keeps the stride.
    comparison,  // Is the same in the whole packet.
  };

  Kind kind;
  unsigned operand;
  bool isSigned;
};

std::optional<GuessPattern> findGuessPattern(const llvm::Instruction& instruction,
                                             const ShapeAnalysis& shapes);

// Whether each row of the packet has the same operands.
bool rowsAreAlike(const llvm::Instruction& instruction, const ShapeAnalysis& shapes);

// A shape better than `proven`. It is regular where a scalar test can confirm it, and else likely.
std::optional<Shape> guessedShape(const llvm::Instruction& instruction, const Shape& proven,
                                  const ShapeAnalysis& shapes);

// The shape that a phi has if the packet comes by an edge that keeps its stride.
std::optional<Shape> guessedShape(const llvm::PHINode& phi, const ShapeAnalysis& shapes);
// Whether this is one of the other edges.
bool breaksGuess(const llvm::BasicBlock& from, const llvm::BasicBlock& to,
                 const ShapeAnalysis& shapes);

// Whether the guess fails seldom enough, and early enough, to be worth running a packet twice.
bool isSafeBet(const llvm::Instruction& instruction, const ShapeAnalysis& shapes);

}  // namespace weft
