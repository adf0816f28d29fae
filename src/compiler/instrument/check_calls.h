// Emits the calls of support/check_abi.h, and the table of sites that they refer to.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/instrument/marks.h"
#include "compiler/instrument/source_lines.h"
#include "compiler/variant_key.h"
#include "support/check_abi.h"

namespace weft {

class CheckCalls {
 public:
  CheckCalls(llvm::Function& kernel, const VariantKey& key, bool runsByGroup);

  struct Site {
    llvm::Constant* address;
    uint32_t index;
  };

  // `traits` has the fields from `action` on. A null `subject` stands for none.
  Site addSite(const llvm::Instruction& at, CheckSite traits = {},
               llvm::Constant* subject = nullptr);
  // A visit to the site comes before the other arguments, which are made 64 bits wide. Where
  // `condition` fails there is no call, and the result is zero. No block is split until `finish`.
  llvm::Value* callIf(llvm::IRBuilder<>& builder, llvm::Value* condition, DriverCall function,
                      llvm::Constant* site, llvm::ArrayRef<llvm::Value*> arguments);
  // The same for an instruction that is there already.
  void onlyIf(llvm::Value* condition, llvm::Instruction& instruction);
  // The number in the launch of the work-item that has `inGroup`, as in CheckVisit::item.
  llvm::Value* itemOf(llvm::IRBuilder<>& builder, llvm::Value* inGroup) const;
  // As Watcher::flagsOfLocal. It is asked at the kernel's entry.
  llvm::Value* flagsOfLocal(llvm::Value* object, llvm::Value* bytes);
  // The MemoryRange around an address.
  llvm::Value* lookUp(llvm::IRBuilder<>& builder, llvm::Value* address);
  llvm::Constant* text(llvm::StringRef contents);
  // Puts each call under its condition, and fills in the tables.
  void finish();

 private:
  struct Table {
    llvm::GlobalVariable* standIn;  // Until its length is known.
    llvm::SmallVector<llvm::Constant*> sites;
  };

  llvm::Constant* describe(const llvm::DILocation* place, const CheckSite& traits,
                           llvm::Constant* subject);
  llvm::Constant* callerAt(const llvm::DILocation* place);
  llvm::Value* firstOfGroup(llvm::IRBuilder<>& builder) const;
  llvm::Value* ask(llvm::IRBuilder<>& builder, llvm::StringRef suffix, llvm::Type* result,
                   llvm::ArrayRef<llvm::Value*> arguments);
  llvm::StringRef lineAt(const llvm::DILocation& location);

  llvm::Function& kernel_;
  const VariantKey& key_;
  bool runsByGroup_;
  std::array<Table, 2> tables_;  // By whether their sites are traced.
  std::vector<std::pair<llvm::Instruction*, llvm::WeakTrackingVH>> conditions_;
  llvm::DenseMap<const llvm::DILocation*, llvm::Constant*> callers_;
  llvm::DenseMap<const llvm::DIFile*, llvm::Constant*> fileTexts_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> localFlags_;
  llvm::StringMap<llvm::Constant*> texts_;
  llvm::DenseMap<const llvm::DIFile*, SourceLines> lines_;
};

}  // namespace weft
