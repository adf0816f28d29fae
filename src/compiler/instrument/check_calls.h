// Emits the calls of support/check_abi.h, and the table of sites that they refer to.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/instrument/sharing.h"
#include "compiler/variant_key.h"
#include "support/check_abi.h"

namespace weft {

class CheckCalls {
 public:
  CheckCalls(llvm::Function& kernel, const VariantKey& key, bool runsByGroup);

  // Returns its address.
  llvm::Constant* addSite(const llvm::Instruction& at, CheckSite::Action action,
                          llvm::Align alignment = {}, Synchronizing around = {});
  // A visit to the site comes before the other arguments, which are made 64 bits wide.
  void call(llvm::IRBuilder<>& builder, llvm::StringRef function, llvm::Constant* site,
            llvm::ArrayRef<llvm::Value*> arguments);
  // The MemoryRange around an address.
  llvm::Value* lookUp(llvm::IRBuilder<>& builder, llvm::Value* address);
  llvm::Constant* text(llvm::StringRef contents);
  // Fills in the table.
  void finish();

 private:
  llvm::Value* firstOfGroup(llvm::IRBuilder<>& builder) const;
  llvm::StringRef lineAt(const llvm::DILocation& location);

  llvm::Function& kernel_;
  const VariantKey& key_;
  bool runsByGroup_;
  llvm::GlobalVariable* table_;  // A stand-in, until its length is known.
  llvm::SmallVector<llvm::Constant*> sites_;
  llvm::StringMap<llvm::Constant*> texts_;
  llvm::DenseMap<const llvm::DIFile*, llvm::DenseMap<uint64_t, llvm::StringRef>> lines_;
};

}  // namespace weft
