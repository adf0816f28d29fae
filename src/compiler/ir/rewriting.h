// Steps that many passes take as they rewrite code.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace llvm {
class SSAUpdater;
}

namespace weft {

// In the entry block of the builder's function, where it can be promoted.
llvm::AllocaInst* addVariable(llvm::IRBuilderBase& builder, llvm::Type* type,
                              const llvm::Twine& name = "");

// Calls a function of the built-in library, and declares it if need be.
llvm::CallInst* callLibrary(llvm::IRBuilderBase& builder, llvm::StringRef name, llvm::Type* result,
                            llvm::ArrayRef<llvm::Value*> arguments);

// Adds code before a call, and returns what stands for its result. Null leaves the call alone.
using CallReplacement = llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&, llvm::CallInst&)>;

// Erases a declaration too, if nothing uses it afterwards.
void replaceCalls(llvm::Function& function, CallReplacement replacement);

// For a value that may also come from memory, where its code is entered in the middle: gives each
// use that does not directly follow it the one of the updater's that reaches there.
void rewriteLaterUses(llvm::Instruction& value, llvm::SSAUpdater& updater);

}  // namespace weft
