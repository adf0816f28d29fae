// The addresses of an access whose lanes do not follow a known stride, in the cheapest form:
// where possible one uniform base and a vector of 32-bit indices.
#pragma once

#include "compiler/analysis/linear_address.h"
#include "compiler/emit/widen/packet.h"

namespace weft {

class LaneAddresses {
 public:
  LaneAddresses(Packet& packet, llvm::Value* pointer);

  // A vector of the pointers of the first lanes.
  llvm::Value* first(unsigned lanes) const;
  // The same for words that hold their items, and the bit at which each lies there. A word is
  // aligned, unless its item of `straddlingBytes` lies in two such words.
  std::pair<llvm::Value*, llvm::Value*> inWords(unsigned lanes, unsigned straddlingBytes) const;
  // The uniform base, which the address must have, and every lane's i32 offset from it.
  std::pair<llvm::Value*, llvm::Value*> inBytes() const;
  llvm::Value* of(llvm::Value* lane) const;
  // An i1: whether each active lane lies where `stride` leads from the column `guide` of its row.
  llvm::Value* follow(int64_t stride, unsigned guide) const;
  // Gives the inactive lanes the address of an active one.
  void copyToInactiveLanes();
  // Gives each inactive lane a place in scratch that any may write. For local memory only.
  void divertInactiveLanes();
  // Makes it cheaper to ask for the address of every lane, by a constant number or in a loop.
  void prepareForEachLane();
  void prepareForLoop();

 private:
  bool takeApart();
  llvm::Value* addressAt(llvm::Value* index) const;

  Packet& packet_;
  llvm::Value* pointer_;
  llvm::Value* base_ = nullptr;  // Without one, the indices are the pointers themselves.
  llvm::Value* indices_ = nullptr;
  int64_t scale_ = 1;
  bool isInvariant_ = false;        // The indices are the same in each trip of a loop.
  std::optional<LaneArray> array_;  // Of the indices.
};

// For a sum whose parts are all uniform.
llvm::Value* uniformAddress(Packet& packet, const LinearAddress& sum);
// The sum without its root, as an i32 in each lane.
llvm::Value* wideOffsets(Packet& packet, const LinearAddress& sum);

// The address that `pointer` would be if its one varying term, `term`, were the i32 `value`.
llvm::Value* addressWith(Packet& packet, llvm::Value* pointer, const llvm::Value* term,
                         llvm::Value* value);

}  // namespace weft
