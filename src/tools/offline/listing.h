// Source lines, each with its width and with remarks that point into it.
#pragma once

#include <llvm/IR/Instruction.h>

#include <map>
#include <set>

namespace weft {

class Listing {
 public:
  // A line's width is that of its widest instruction.
  void setWidth(const llvm::Instruction& instruction, unsigned lanes);
  // The copies that unrolling makes of an instruction share one remark.
  void remark(const llvm::Instruction& instruction, std::string text);

  // Reads the lines from their files, where those exist.
  std::string text() const;

 private:
  struct Line {
    unsigned lanes = 1;
    std::set<std::pair<unsigned, std::string>> remarks;  // Each with its column.
  };

  std::map<std::string, std::map<unsigned, Line>> files_;
  std::set<std::string> unplaced_;
};

// Null if the optimiser has left the instruction no line of its own.
const llvm::DILocation* placeOf(const llvm::Instruction& instruction);

}  // namespace weft
