// The addresses of an access whose lanes do not follow a known stride, in the cheapest form:
// where possible one uniform base and a vector of 32-bit indices.
#pragma once

#include "compiler/emit/widen/packet.h"

namespace weft {

class LaneAddresses {
 public:
  LaneAddresses(Packet& packet, llvm::Value* pointer);

  // A vector of the pointers of the first lanes.
  llvm::Value* first(unsigned lanes) const;
  // The same for the aligned words that hold them, and the bit at which each lies there.
  std::pair<llvm::Value*, llvm::Value*> inWords(unsigned lanes) const;
  llvm::Value* of(llvm::Value* lane) const;
  // An i1: whether each active lane lies a multiple of `stride` from the first lane of its row.
  llvm::Value* follow(int64_t stride) const;
  // Gives the inactive lanes the address of an active one.
  void copyToInactiveLanes();

 private:
  bool takeApart();
  llvm::Value* addressAt(llvm::Value* index) const;

  Packet& packet_;
  llvm::Value* pointer_;
  llvm::Value* base_ = nullptr;  // Without one, the indices are the pointers themselves.
  llvm::Value* indices_ = nullptr;
  int64_t scale_ = 1;
};

// The address that `pointer` would be if its one varying term, `term`, were the i32 `value`.
llvm::Value* addressWith(Packet& packet, llvm::Value* pointer, const llvm::Value* term,
                         llvm::Value* value);

}  // namespace weft
