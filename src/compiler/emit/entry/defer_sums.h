// A locked addition takes several times as long as a plain one, and far longer where cores contend
// for it. So a thread adds up its share of a tally in a window of its scratch memory, and passes
// the sums on at the end of the box. The window starts empty, and grows as the additions pay for
// it.
#pragma once

#include "compiler/ir/scratch_layout.h"
#include "compiler/kernel_info.h"

namespace weft {

// A buffer whose additions have the mark of a tally.
struct Tally {
  unsigned argument;
  llvm::Type* type;
  uint64_t window;  // In scratch.
};

std::vector<Tally> reserveTallies(llvm::Function& kernel, ScratchLayout& scratch);

// Needs: the entry, with its regions inlined.
void deferSums(llvm::Module& module, const KernelInfo& info, llvm::ArrayRef<Tally> tallies);

}  // namespace weft
