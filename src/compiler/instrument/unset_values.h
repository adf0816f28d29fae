// Follows uninitialised values through a kernel's code. Each element of a value gets a 32-bit tag:
// zero if it is defined, and otherwise one more than the index of the site that read it.
// Needs: every call inlined, and the marks of mark_variables.h.
#pragma once

#include "compiler/instrument/check_calls.h"

namespace weft {

class UnsetValues {
 public:
  // `mayReadUnwritten` tells the accesses to memory that may give such values.
  UnsetValues(llvm::Function& kernel, CheckCalls& calls,
              llvm::function_ref<bool(llvm::Instruction&)> mayReadUnwritten);

  // For each instruction that is no access to memory, in an order in which definitions come first.
  void visit(llvm::Instruction& instruction);
  // Once all have been visited.
  void finish();

  // Null if the value is always defined.
  llvm::Value* tagsOf(const llvm::Value* value) const { return tags_.lookup(value); }
  void setTags(const llvm::Value* value, llvm::Value* tags);
  // The tags of what `read` gets, given an `i1` for each element.
  llvm::Value* tagsFor(llvm::IRBuilder<>& builder, const llvm::Instruction& read,
                       llvm::Value* isUnwritten, llvm::Constant* subject);
  // The kernel's effects depend on a value with these tags, if `condition` holds.
  static void markUse(llvm::IRBuilder<>& builder, llvm::Value* tags, llvm::Value* condition,
                      llvm::StringRef purpose);

 private:
  llvm::Value* tagsOrZeros(const llvm::Value* value) const;
  llvm::Value* resultTags(llvm::IRBuilder<>& builder, llvm::Instruction& instruction) const;
  llvm::Value* ofOperands(llvm::IRBuilder<>& builder, llvm::Instruction& instruction) const;
  llvm::Value* ofMasking(llvm::IRBuilder<>& builder, llvm::Instruction& instruction) const;
  llvm::Value* ofBitCast(llvm::IRBuilder<>& builder, llvm::Instruction& cast) const;
  void visitMark(llvm::CallInst& mark);

  CheckCalls& calls_;
  llvm::DenseSet<const llvm::Value*> mayBeUnset_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> tags_;
  llvm::SmallVector<llvm::PHINode*> phis_;
};

}  // namespace weft
