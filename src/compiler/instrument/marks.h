// Much that checked mode has to know of the source is gone by the time that it can call the driver:
// variables are promoted, and built-ins inlined. So early steps leave marks, which are calls too.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/primitives.h"
#include "support/check_abi.h"

namespace weft {

// A function of support/check_abi.h.
struct DriverCall {
  Primitive family;
  llvm::StringLiteral name;
  bool hasResult = false;
  uint32_t rows = 0;  // A bit for each parameter that its form for packets takes as a row.
};

inline constexpr DriverCall refusedCall = {Primitive::checkReport, "refused"};
inline constexpr DriverCall faultCall = {Primitive::checkReport, "fault"};
inline constexpr DriverCall loopCall = {Primitive::checkReport, "loop"};
inline constexpr DriverCall accessCall = {Primitive::checkNote, "access", true,
                                          0b10'1110'0100'1100};
inline constexpr DriverCall barrierCall = {Primitive::checkNote, "barrier", false, 0b1100};
inline constexpr DriverCall copyCall = {Primitive::checkNote, "copy", true};
inline constexpr DriverCall waitCall = {Primitive::checkNote, "wait"};

// These two give their operand back. It is what a variable holds before it is set; or it was just
// read from a variable that may hold that.
inline constexpr llvm::StringLiteral unsetMark = "unset";
inline constexpr llvm::StringLiteral readMark = "read";
// Gives its operand back too. Others depend on that, as its subject says.
inline constexpr llvm::StringLiteral usedMark = "used";
// Follows the code of an async copy.
inline constexpr llvm::StringLiteral copiedMark = "copied";

// Stands for a call that is to be made where `condition`, its first operand, holds.
llvm::CallInst* markCall(llvm::IRBuilderBase& builder, DriverCall function, llvm::Value* condition,
                         llvm::ArrayRef<llvm::Value*> arguments, llvm::StringRef subject = "");
// For vectors, it is enough that `isBad` holds in one element, and the values are those there.
void markFault(llvm::IRBuilderBase& builder, Fault fault, llvm::Value* isBad,
               llvm::ArrayRef<llvm::Value*> values = {}, llvm::StringRef subject = "");
llvm::CallInst* markValue(llvm::IRBuilderBase& builder, llvm::StringRef mark, llvm::Value* value,
                          llvm::StringRef subject = "");

// The name of the mark or of its DriverCall. Empty for any other instruction.
llvm::StringRef markOf(const llvm::Instruction& instruction);
llvm::StringRef subjectOf(const llvm::Instruction& mark);

// 64 bits that are the same for the same values.
llvm::Value* digestOf(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> values);
// The same in 32 bits, which are quicker to make for a value whose elements fit in them.
llvm::Value* shortDigestOf(llvm::IRBuilderBase& builder, llvm::Value* value);

}  // namespace weft
