// The state of widening one function: what stands for each of its values, and which lanes are
// active where code is being added.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/analysis/shape_analysis.h"
#include "support/cpu_level.h"

namespace weft {

class Packet {
 public:
  // The bases of a regular value, or the one wide value of a varying one.
  using Parts = llvm::SmallVector<llvm::Value*, 1>;

  Packet(const ShapeAnalysis& shapes, CpuLevel level, llvm::Function& target);

  llvm::IRBuilder<>& builder() { return builder_; }
  const ShapeAnalysis& shapes() const { return shapes_; }
  Shape shapeOf(const llvm::Value* value) const { return shapes_.of(value); }
  Layout layout() const { return shapes_.layout(); }
  unsigned lanes() const { return layout().lanes(); }
  CpuLevel level() const { return level_; }
  const llvm::DataLayout& dataLayout() const { return target_.getDataLayout(); }

  llvm::Value* mask() const { return mask_; }
  void setMask(llvm::Value* mask) { mask_ = mask; }
  bool isFull() const;
  llvm::Value* rowMask(unsigned row);

  // The types of the parts that stand for a value of this type and shape.
  static llvm::SmallVector<llvm::Type*, 1> partTypes(llvm::Type* type, Shape shape, Layout layout);
  void define(const llvm::Value* value, Parts parts) { parts_[value] = std::move(parts); }
  // `value` as one of `shape`, which is no more regular than its own.
  Parts partsAs(llvm::Value* value, Shape shape);
  llvm::Value* base(llvm::Value* value, unsigned row = 0);
  llvm::Value* wide(llvm::Value* value);
  // What one lane holds.
  llvm::Value* item(llvm::Value* value, llvm::Value* lane);
  llvm::Value* inLane(llvm::Value* wide, llvm::Type* itemType, llvm::Value* lane);
  // A wide value of one element of a vector.
  llvm::Value* element(llvm::Value* vector, unsigned index);
  // The wide value of vectors with these elements, from which `element` gets them back for nothing.
  llvm::Value* join(llvm::ArrayRef<llvm::Value*> elements);
  // Gives a regular value a wide form that is cheaper than one made from its bases.
  void defineWide(const llvm::Value* value, llvm::Value* wide) { wides_[value] = wide; }
  // `base + column * stride + row * rowStep` for every lane, for an integer or a pointer.
  llvm::Value* spread(llvm::Value* base, int64_t stride, int64_t rowStep, Layout layout);

  // Adds a copy of `instruction` whose operands are their bases in `row`.
  llvm::Instruction* copyForRow(const llvm::Instruction& instruction, unsigned row);

  llvm::BasicBlock* newBlock(const llvm::Twine& name);
  // A place in scratch that any lane may read or write, as it may a scratchMargin to either side.
  llvm::Value* harmlessPlace(llvm::Type* pointerType);
  // `address`, or that place for a row with no active lane.
  llvm::Value* harmlessUnless(llvm::Value* isActive, llvm::Value* address);

  using Emitter = llvm::function_ref<llvm::Value*()>;
  // Branches on `condition`, which is mostly true. Returns the merged result, if there is one.
  llvm::Value* either(llvm::Value* condition, Emitter usual, Emitter otherwise);
  // Runs `body` for each active lane in turn, and returns the wide value of its results, if any.
  llvm::Value* forEachLane(llvm::Type* itemType,
                           llvm::function_ref<llvm::Value*(llvm::Value*)> body);
  // The same without a loop or a branch, so for every lane, active or not.
  llvm::Value* forAllLanes(llvm::function_ref<llvm::Value*(llvm::Value*)> body);
  // The same with no result, in a loop that takes `step` lanes in each trip.
  void loopOverAllLanes(unsigned step, llvm::function_ref<void(llvm::Value*)> body);

 private:
  friend class LaneArray;

  bool isCheaperWide(const llvm::Instruction& operation) const;
  llvm::Value* maskOfRows(llvm::Value* condition);
  llvm::Value* offsetBy(llvm::Value* base, llvm::Value* offset);
  llvm::Type* offsetType(llvm::Type* type);
  // Whether a wide value, stored, is an array of its items.
  bool liesLikeArray(llvm::Type* itemType) const;
  llvm::AllocaInst* newArray(llvm::Type* itemType);

  const ShapeAnalysis& shapes_;
  CpuLevel level_;
  llvm::Function& target_;
  llvm::IRBuilder<> builder_;
  llvm::Value* mask_ = nullptr;
  llvm::DenseMap<const llvm::Value*, Parts> parts_;
  llvm::DenseMap<std::pair<llvm::Value*, llvm::BasicBlock*>, llvm::SmallVector<llvm::Value*, 4>>
      elements_;
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<llvm::Value*, 4>> joined_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> wides_;
  llvm::Instruction* beforeLaneLoop_ = nullptr;
};

// A wide value whose every lane is about to be read. From AVX2 on, that takes fewer instructions
// by way of the stack than from the registers.
class LaneArray {
 public:
  LaneArray(Packet& packet, llvm::Value* wide, llvm::Type* itemType);

  llvm::Value* at(llvm::Value* lane) const;

 private:
  Packet& packet_;
  llvm::Value* wide_;
  llvm::Type* itemType_;
  llvm::AllocaInst* array_ = nullptr;
};

}  // namespace weft
