// The functions that the built-in library declares and the compiler itself gives meaning to.
// A primitive's kind is in its name:
//
//   __weft_barrier       The work-group barrier.
//   __weft_barrier_and_* A barrier that also reduces or scans its operand over the work-group.
//   __weft_all_lanes     True only if its operand is true in every active lane. Uniform.
//   __weft_is_local      Whether a generic pointer is local; likewise __weft_is_private.
//   __weft_each_*        Pure, safe on any input, and applied to each element of its operands.
//   __weft_sub_group_*   Works across the active lanes of a sub-group.
//   __weft_serial*       A function of the kernel that stays scalar, called by one lane at a time.
//   __weft_host_*        A function of the driver, called once for each work-item.
//
// The work-item functions, such as get_global_id, are primitives under their own mangled names.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

inline constexpr llvm::StringLiteral barrierName = "__weft_barrier";
inline constexpr llvm::StringLiteral groupFoldPrefix = "__weft_barrier_and_";
inline constexpr llvm::StringLiteral allLanesName = "__weft_all_lanes";
inline constexpr llvm::StringLiteral isLocalName = "__weft_is_local";
inline constexpr llvm::StringLiteral isPrivateName = "__weft_is_private";
inline constexpr llvm::StringLiteral elementWisePrefix = "__weft_each_";
inline constexpr llvm::StringLiteral subGroupPrefix = "__weft_sub_group_";
inline constexpr llvm::StringLiteral yieldName = "__weft_sub_group_yield";
inline constexpr llvm::StringLiteral serialPrefix = "__weft_serial";
inline constexpr llvm::StringLiteral hostPrefix = "__weft_host_";
inline constexpr llvm::StringLiteral pipePrefix = "__weft_host_pipe_";
inline constexpr llvm::StringLiteral checkLookUpName = "__weft_host_check_look_up";
inline constexpr llvm::StringLiteral checkRefusedName = "__weft_host_check_refused";
inline constexpr llvm::StringLiteral checkAccessedName = "__weft_host_check_accessed";
inline constexpr llvm::StringLiteral checkBarrierName = "__weft_host_check_barrier";

// Whether `instruction` calls a function whose name starts with `prefix`.
bool callsPrimitive(const llvm::Instruction& instruction, llvm::StringRef prefix);

// Whether a sub-group primitive gives the same result in every active lane, whatever its operands.
bool hasUniformResult(const llvm::CallInst& call);

// The function that `instruction` calls, if that has a body which is to be widened too.
llvm::Function* widenedCallee(const llvm::Instruction& instruction);

// Declares an element-wise primitive for vectors of `count` elements, as "<name>.v<count>".
llvm::Function& elementWiseAt(llvm::Function& primitive, unsigned count);

// Calls __weft_all_lanes. If `condition` is a vector, all its elements must be true.
llvm::Value* callAllLanes(llvm::IRBuilderBase& builder, llvm::Value* condition);

// Clang marks every call as convergent, which would keep the optimiser from moving the pure ones.
void freePurePrimitives(llvm::Module& module);

}  // namespace weft
