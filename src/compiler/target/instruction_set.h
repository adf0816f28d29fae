// The few things for which generated code names an instruction of x86-64 or AArch64. All other IR
// suits both.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "support/cpu_level.h"

namespace weft {

// Element i of the result is element indices[i] of `words`. Both are i32s that fill a register of
// 16 bytes or more.
llvm::Value* permuteWords(llvm::IRBuilder<>& builder, llvm::Value* words, llvm::Value* indices);
// The same for the words of two registers, with AVX-512.
llvm::Value* permuteWords(llvm::IRBuilder<>& builder, llvm::Value* low, llvm::Value* high,
                          llvm::Value* indices);

// Adds to each i32 of `sums` the four products of its unsigned and its signed bytes. All three are
// i32s that fill a register of 16 bytes or more. It needs VNNI.
llvm::Value* addByteProducts(llvm::IRBuilder<>& builder, llvm::Value* sums,
                             llvm::Value* unsignedBytes, llvm::Value* signedBytes);

// 1 / sqrt(x) to 11 bits or more, for four floats or more in one register. Any denormal may count
// as zero.
llvm::Value* estimateRsqrt(llvm::IRBuilder<>& builder, llvm::Value* floats, CpuLevel level);

// Moves the low bits of an i64 to where `places` has a one. Needs AVX2.
llvm::Value* depositBits(llvm::IRBuilder<>& builder, llvm::Value* bits, uint64_t places);

// Orders the streamed stores so far before whatever the thread does to publish its work.
void fenceStreamedStores(llvm::IRBuilder<>& builder);

}  // namespace weft
