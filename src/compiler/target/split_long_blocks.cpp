#include "compiler/target/split_long_blocks.h"

namespace weft {

using namespace llvm;

namespace {

// In instructions. Nothing is combined across a cut, so full effort cuts only the very longest.
constexpr size_t longestAtFullEffort = 10'000;
constexpr size_t pieceLength = 250;

class SplitLongBlocks : public FunctionPass {
 public:
  explicit SplitLongBlocks(size_t longest) : FunctionPass(id_), longest_(longest) {}

  StringRef getPassName() const override { return "Split long blocks"; }

  bool runOnFunction(Function& function) override {
    SmallVector<Instruction*> cuts;
    for (BasicBlock& block : function) {
      if (block.size() <= longest_) continue;
      size_t length = 0;
      for (Instruction& instruction : make_range(block.getFirstNonPHIOrDbgOrAlloca(), block.end()))
        if (++length % pieceLength == 0) cuts.push_back(&instruction);
    }
    // From the end, so that each instruction moves once.
    for (Instruction* cut : reverse(cuts)) cut->getParent()->splitBasicBlock(cut);
    return !cuts.empty();
  }

 private:
  static inline char id_ = 0;
  size_t longest_;
};

}  // namespace

Pass* createSplitLongBlocksPass(Effort effort) {
  return new SplitLongBlocks(effort == Effort::full ? longestAtFullEffort : pieceLength);
}

}  // namespace weft
