// Reads the Launch in generated code, folding in what the variant assumes.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/variant_key.h"

namespace weft {

// Every result is a size_t.
class LaunchFields {
 public:
  LaunchFields(llvm::IRBuilder<>& builder, llvm::Value* launch, const VariantKey& key)
      : builder_(builder), launch_(launch), key_(key) {}

  llvm::Value* dimensions() const;
  llvm::Value* globalSize(unsigned dimension) const;
  llvm::Value* globalOffset(unsigned dimension) const;
  llvm::Value* groupCount(unsigned dimension) const;
  llvm::Value* localSize(unsigned dimension) const;
  llvm::Value* enqueuedLocalSize(unsigned dimension) const;
  llvm::Value* groupSize() const;
  llvm::Value* enqueuedGroupSize() const;
  llvm::Value* localArgumentBytes() const;
  llvm::Value* instance() const;

 private:
  // The value is at least `low` and below `high`, unless those are equal.
  llvm::Value* load(size_t offset, unsigned bits, uint64_t low = 0, uint64_t high = 0) const;
  llvm::Value* loadCount(size_t arrayOffset, unsigned dimension, uint64_t low) const;
  llvm::Value* loadLocalSize(size_t arrayOffset, unsigned dimension) const;
  llvm::Value* volume(llvm::Value* (LaunchFields::*size)(unsigned) const) const;

  llvm::IRBuilder<>& builder_;
  llvm::Value* launch_;
  const VariantKey& key_;
};

}  // namespace weft
