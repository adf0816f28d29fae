// What a compilation notes in its module for the linker to read.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace weft {

// On the declaration of a function that the language provides.
inline constexpr llvm::StringLiteral builtinAttribute = "weft-builtin";
// On a kernel that was compiled with -cl-kernel-arg-info.
inline constexpr llvm::StringLiteral argumentInfoAttribute = "weft-argument-info";
// Metadata of a kernel, which Clang names after the attribute.
inline constexpr llvm::StringLiteral subGroupSizeAttribute = "intel_reqd_sub_group_size";
// Metadata of a kernel in SPIR-V: the number of sub-groups that each work-group must have.
inline constexpr llvm::StringLiteral subGroupCountAttribute = "weft-sub-group-count";
// On a `restrict` parameter in SPIR-V, whose producer may have reordered accesses on that promise.
inline constexpr llvm::StringLiteral restrictAttribute = "weft-restrict";
// The kernel that runs the constructors of a program's variables.
inline constexpr llvm::StringLiteral initializerName = "weft.initialize";
// On a kernel that was compiled with -g.
inline constexpr llvm::StringLiteral debugAttribute = "weft-debug";
// On a kernel that was compiled or linked with -cl-denorms-are-zero.
inline constexpr llvm::StringLiteral flushAttribute = "weft-flushes-denormals";
// A module flag: 1 if every unit allows non-uniform work-groups.
inline constexpr llvm::StringLiteral nonUniformFlag = "weft-non-uniform";
// A module flag: functions that no kernel calls were left out, so the unit can only be linked
// alone.
inline constexpr llvm::StringLiteral trimmedFlag = "weft-trimmed";

}  // namespace weft
