// Hands out places in a thread's scratch memory while a kernel is compiled.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/address_space.h"
#include "compiler/ir/item_parameters.h"
#include "support/kernel_abi.h"
#include "support/limits.h"

namespace weft {

inline constexpr uint64_t smallestPage = 4096;

class ScratchLayout {
 public:
  // It leaves `gap` bytes after each place.
  explicit ScratchLayout(uint64_t gap = 0) : gap_(gap) {}

  // Returns the offset. A place that is more aligned than scratch itself has room to move up.
  uint64_t reserve(uint64_t bytes, llvm::Align alignment) {
    if (alignment > limits::alignment) bytes = llvm::SaturatingAdd(bytes, alignment.value());
    const uint64_t offset =
        llvm::alignTo(end_, std::max(alignment, llvm::Align(limits::cacheLine)));
    end_ = llvm::SaturatingAdd(offset, bytes, gap_);
    return offset;
  }

  // Moves on to the next page if so many bytes would then cross fewer ends of pages. A vector that
  // is stored across one takes dozens of cycles.
  void avoidPageEnd(uint64_t bytes) {
    // Scratch itself starts a margin into its page.
    const uint64_t next = llvm::alignTo(end_ + scratchMargin, smallestPage) - scratchMargin;
    if (bytes % smallestPage + limits::cacheLine > next - end_ || bytes % smallestPage == 0)
      end_ = next;
  }

  uint64_t end() const { return end_; }
  uint64_t totalBytes() const { return llvm::alignTo(end_ + scratchMargin, limits::alignment); }

 private:
  uint64_t gap_;
  // The middle of this first stretch is where inactive lanes are sent.
  uint64_t end_ = 2 * scratchMargin;
};

inline llvm::Value* scratchAddress(llvm::IRBuilder<>& builder, uint64_t offset,
                                   AddressSpace space) {
  llvm::Value* scratch = itemParameter(*builder.GetInsertBlock()->getParent(), scratchParameter);
  return builder.CreateInBoundsPtrAdd(builder.CreateAddrSpaceCast(scratch, builder.getPtrTy(space)),
                                      builder.getInt64(offset));
}

// For a place that was reserved with `alignment`.
inline llvm::Value* scratchAddress(llvm::IRBuilder<>& builder, uint64_t offset, AddressSpace space,
                                   llvm::Align alignment) {
  llvm::Value* address = scratchAddress(builder, offset, space);
  if (alignment <= limits::alignment) return address;
  llvm::Value* number = builder.CreatePtrToInt(address, builder.getInt64Ty());
  return builder.CreateInBoundsPtrAdd(
      address, builder.CreateAnd(builder.CreateNeg(number), alignment.value() - 1));
}

}  // namespace weft
