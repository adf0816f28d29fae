// Keeps, beside each private variable that is still in memory, a flag for each byte that nothing
// has written. A variable that the code may reach in ways that cannot be followed gets none.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/instrument/accesses.h"

namespace weft {

// Integers that hold a byte for each of `type`.
llvm::Type* flagsTypeOf(llvm::Type* type, const llvm::DataLayout& layout);

class PrivateFlags {
 public:
  // Needs: no checks yet, since they make integers of addresses.
  explicit PrivateFlags(llvm::Function& kernel);

  bool covers(const Access& access) const { return variableOf(access) != nullptr; }

  // Each takes the access's offset in its variable, and whether it is carried out. The flags come
  // and go as an `i1` for each element of `type`. Null stands for a copy or a fill, which has one.
  llvm::Value* read(llvm::IRBuilder<>& builder, const Access& access, llvm::Value* offset,
                    llvm::Value* isAllowed, llvm::Type* type);
  void write(llvm::IRBuilder<>& builder, const Access& access, llvm::Value* offset,
             llvm::Value* isAllowed, llvm::Type* type, llvm::Value* isUnwritten);
  // From one variable to another, byte for byte.
  void copy(llvm::IRBuilder<>& builder, const Access& to, llvm::Value* toOffset, const Access& from,
            llvm::Value* fromOffset, llvm::Value* isAllowed);

 private:
  llvm::AllocaInst* variableOf(const Access& access) const;
  llvm::Value* flagsAt(llvm::IRBuilder<>& builder, const Access& access, llvm::Value* offset,
                       llvm::Value* isAllowed);
  llvm::AllocaInst* addFlags(llvm::AllocaInst& variable) const;

  // For each variable that is covered, the most bytes that one access takes.
  llvm::DenseMap<const llvm::Value*, uint64_t> widest_;
  llvm::DenseMap<const llvm::Value*, llvm::AllocaInst*> flags_;
};

}  // namespace weft
