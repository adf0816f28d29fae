// Annotates source with what is known of the instructions that come from it.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instruction.h>

#include "tools/offline/annotated_source.h"

namespace weft {

class Listing {
 public:
  explicit Listing(AnnotatedSource& source) : source_(source) {}

  // A line's width is that of its widest instruction.
  void setWidth(const llvm::Instruction& instruction, unsigned lanes);
  // The copies that unrolling makes of an instruction share one remark.
  void remark(const llvm::Instruction& instruction, std::string text);
  // `place` may be null.
  void addSamples(const llvm::DILocation* place, uint64_t count);

 private:
  AnnotatedFile& fileFor(const llvm::DIFile& file);
  AnnotatedLine& lineAt(const llvm::DILocation& place);

  AnnotatedSource& source_;
  std::map<const llvm::DIFile*, AnnotatedFile*> files_;
};

// Null if the optimiser has left the instruction no line of its own.
const llvm::DILocation* placeOf(const llvm::Instruction& instruction);

// The same, but an access may borrow the line of its address, and a branch that of its condition or
// of the code before it.
const llvm::DILocation* nearestPlaceOf(const llvm::Instruction& instruction);

// Such as " on line 4", and empty for null.
std::string onLine(const llvm::DILocation* place);

}  // namespace weft
