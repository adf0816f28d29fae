// What the compiler needs to know of OpenCL C's built-in functions, by the names that programs
// call. Most only compute a result from their arguments, and need no row in the table.
#pragma once

#include <llvm/IR/Function.h>

#include <span>

namespace weft {

// The built-ins that the compiler lowers itself, always or at times.
enum class BuiltinKind : uint8_t {
  library,
  power,
  readImage,
  writeImage,
  readBlock,
  writeBlock,
  imageQuery,

  // The work-item functions that take a dimension.
  globalId,
  localId,
  groupId,
  globalOffset,
  globalSize,
  localSize,
  enqueuedLocalSize,
  groupCount,
  // Those that take nothing.
  dimensions,
  kernelInstance,
  globalLinearId,
  localLinearId,
  subGroupId,
  subGroupLocalId,
  subGroupSize,
  maxSubGroupSize,
  subGroupCount,
  enqueuedSubGroupCount,
};

struct Builtin {
  enum Trait : uint16_t {
    // All work-items of a group or sub-group call it together.
    collective = 1 << 0,
    // Its code has a work-group barrier.
    holdsBarrier = 1 << 1,
    // Programs may count on it to order their own accesses, as a barrier does.
    actsAsBarrier = 1 << 2,
    takesFenceFlags = 1 << 3,
    // Its result depends on how the range is cut into work-groups.
    seesGroups = 1 << 4,
    seesSubGroups = 1 << 5,
    // An atomic, a fence or a pipe, by which a work-item may hear of others.
    synchronizes = 1 << 6,
    prints = 1 << 7,
    // Or asks about a block, a device queue or its events.
    enqueues = 1 << 8,
    // A program that calls it expects such values, even under fast-math options.
    expectsNan = 1 << 9,
    expectsInfinity = 1 << 10,
    fromIntel = 1 << 11,
  };

  bool has(Trait trait) const { return (traits & trait) != 0; }
  bool isWorkItemFunction() const { return kind >= BuiltinKind::globalId; }
  bool takesDimension() const { return isWorkItemFunction() && kind < BuiltinKind::dimensions; }

  // A final '*' stands for any ending.
  llvm::StringRef name;
  unsigned traits = 0;
  BuiltinKind kind = BuiltinKind::library;
};

// `name` is as the source spells it. One that has no row gets a record with no traits.
const Builtin& builtinNamed(llvm::StringRef name);
// The same, for a declaration. A definition is the program's own, or has been linked.
const Builtin& builtinOf(const llvm::GlobalValue& global);

// Only under the one mangled name that each has.
bool namesWorkItemFunction(llvm::StringRef mangledName);

std::span<const Builtin> builtinTable();

}  // namespace weft
