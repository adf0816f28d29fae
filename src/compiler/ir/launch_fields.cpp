#include "compiler/ir/launch_fields.h"

#include <llvm/IR/MDBuilder.h>

#include "support/limits.h"

namespace weft {

using namespace llvm;

Value* LaunchFields::load(size_t offset, unsigned bits, uint64_t low, uint64_t high) const {
  LLVMContext& context = builder_.getContext();
  Value* address = builder_.CreateInBoundsPtrAdd(launch_, builder_.getInt64(offset));
  LoadInst* field = builder_.CreateAlignedLoad(builder_.getIntNTy(bits), address, Align(bits / 8));
  field->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(context, {}));
  field->setMetadata(LLVMContext::MD_range,
                     MDBuilder(context).createRange(APInt(bits, low), APInt(bits, high)));
  return builder_.CreateZExt(field, builder_.getInt64Ty());
}

// A small count is read as its low half, so that `int` arithmetic on it needs no narrowing.
Value* LaunchFields::loadCount(size_t arrayOffset, unsigned dimension, uint64_t low) const {
  const size_t offset = arrayOffset + dimension * sizeof(size_t);
  return key_.hasSmallIds ? load(offset, 32, low, smallIndexLimit + 1) : load(offset, 64);
}

Value* LaunchFields::loadLocalSize(size_t arrayOffset, unsigned dimension) const {
  if (key_.localSize) return builder_.getInt64((*key_.localSize)[dimension]);
  return load(arrayOffset + dimension * sizeof(size_t), 32, 1, limits::workGroupSize + 1);
}

Value* LaunchFields::volume(Value* (LaunchFields::*size)(unsigned) const) const {
  Value* result = (this->*size)(0);
  for (const unsigned dimension : {1, 2})
    result = builder_.CreateNUWMul(result, (this->*size)(dimension));
  return result;
}

Value* LaunchFields::dimensions() const { return load(offsetof(Launch, dimensions), 32, 1, 4); }

Value* LaunchFields::globalSize(unsigned dimension) const {
  return loadCount(offsetof(Launch, globalSize), dimension, 1);
}

Value* LaunchFields::globalOffset(unsigned dimension) const {
  return loadCount(offsetof(Launch, globalOffset), dimension, 0);
}

Value* LaunchFields::groupCount(unsigned dimension) const {
  return loadCount(offsetof(Launch, groupCount), dimension, 1);
}

Value* LaunchFields::localSize(unsigned dimension) const {
  return loadLocalSize(offsetof(Launch, localSize), dimension);
}

Value* LaunchFields::enqueuedLocalSize(unsigned dimension) const {
  return loadLocalSize(offsetof(Launch, enqueuedLocalSize), dimension);
}

Value* LaunchFields::groupSize() const { return volume(&LaunchFields::localSize); }

Value* LaunchFields::enqueuedGroupSize() const { return volume(&LaunchFields::enqueuedLocalSize); }

Value* LaunchFields::localArgumentBytes() const {
  return load(offsetof(Launch, localArgumentBytes), 64);
}

Value* LaunchFields::instance() const { return load(offsetof(Launch, instance), 64); }

}  // namespace weft
