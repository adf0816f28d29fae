#include "compiler/ir/bitcode.h"

#include <llvm/Bitcode/BitcodeWriter.h>

namespace weft {

// Leaves out the symbol table, which only linkers of object files read.
std::string bitcodeOf(const llvm::Module& module) {
  llvm::SmallVector<char, 0> bytes;
  llvm::BitcodeWriter writer(bytes);
  writer.writeModule(module);
  writer.writeStrtab();
  return {bytes.begin(), bytes.end()};
}

}  // namespace weft
