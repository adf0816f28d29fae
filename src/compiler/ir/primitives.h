// The primitives: functions named __weft_*, which the built-in library or a step calls, and which
// the compiler itself gives meaning to. A name may go on, after a '.', with types or an operator.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

// Each is a bit, so that a family is the union of its members.
enum class Primitive : uint32_t {
  none = 0,

  barrier = 1 << 0,
  // Barriers that also fold their operand over the work-group.
  groupReduce = 1 << 1,
  groupScanInclusive = 1 << 2,
  groupScanExclusive = 1 << 3,

  // Pure, safe on any input, and applied to each element of their operands.
  rsqrtEstimate = 1 << 4,
  dotProduct = 1 << 5,
  vectorMath = 1 << 6,

  // These work across the active lanes of a sub-group.
  subGroupBarrier = 1 << 7,
  yield = 1 << 8,
  ballot = 1 << 9,
  broadcast = 1 << 10,
  shuffle = 1 << 11,
  reduce = 1 << 12,
  scanInclusive = 1 << 13,
  scanExclusive = 1 << 14,
  clusteredReduce = 1 << 15,

  // Functions of the driver, called once for each work-item.
  printf = 1 << 16,
  pipe = 1 << 17,
  checkLookUp = 1 << 18,
  checkReport = 1 << 19,  // A call that is repeated changes nothing.
  checkNote = 1 << 20,
  debugPoint = 1 << 22,
  deviceQueue = 1 << 23,

  // True only if its operand is true in every active lane. Uniform.
  allLanes = 1 << 24,
  // Whether a generic pointer leads into that address space.
  isLocal = 1 << 25,
  isPrivate = 1 << 26,
  // A function of the kernel that stays scalar, and is called by one lane at a time.
  serial = 1 << 27,
  // Keeps what checked mode has to know of the source, until the checks are added.
  checkMark = 1 << 28,

  anyGroupFold = groupReduce | groupScanInclusive | groupScanExclusive,
  anyBarrier = barrier | anyGroupFold,
  anyElementWise = rsqrtEstimate | dotProduct | vectorMath,
  anySubGroupFold = reduce | scanInclusive | scanExclusive | clusteredReduce,
  anySubGroup = subGroupBarrier | yield | ballot | broadcast | shuffle | anySubGroupFold,
  anyHost = printf | pipe | checkLookUp | checkReport | checkNote | debugPoint | deviceQueue,
  anySpaceTest = isLocal | isPrivate,
};

constexpr Primitive operator|(Primitive a, Primitive b) {
  return static_cast<Primitive>(static_cast<uint32_t>(a) | static_cast<uint32_t>(b));
}

constexpr bool isOneOf(Primitive primitive, Primitive family) {
  return (static_cast<uint32_t>(primitive) & static_cast<uint32_t>(family)) != 0;
}

// Each gives `none` for anything that is not in the table.
Primitive primitiveNamed(llvm::StringRef name);
Primitive primitiveOf(const llvm::Function& function);

inline bool isPrimitive(const llvm::Function& function, Primitive family) {
  return isOneOf(primitiveOf(function), family);
}

inline bool callsPrimitive(const llvm::Instruction& instruction, Primitive family) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee && isPrimitive(*callee, family);
}

inline bool isBarrier(const llvm::Instruction& instruction) {
  return callsPrimitive(instruction, Primitive::anyBarrier);
}

bool declaresPrimitive(const llvm::Module& module, Primitive family);

// For a primitive that has several names, what they all start with.
llvm::StringRef nameOf(Primitive primitive);
// What follows that, up to any '.': "sin_u10_f" for __weft_each_sin_u10_f.v8.
llvm::StringRef memberNameOf(const llvm::Function& primitive);

enum class FoldOperator : uint8_t {
  add,
  multiply,
  min,
  max,
  unsignedMin,
  unsignedMax,
  bitAnd,
  bitOr,
  bitXor
};

// Of a reduction or scan, whose name ends in ".<OpenCL C type>.<operator>". Fails on any other.
FoldOperator foldOperatorOf(const llvm::Function& fold);

// Whether a sub-group primitive gives the same result in every active lane, whatever its operands.
bool hasUniformResult(const llvm::CallInst& call);

// The function that `instruction` calls, if that has a body which is to be widened too.
llvm::Function* widenedCallee(const llvm::Instruction& instruction);

// Declares an element-wise primitive for vectors of `count` elements, as "<name>.v<count>".
llvm::Function& elementWiseAt(llvm::Function& primitive, unsigned count);

// Adds a place at which a packet may make way for the next.
llvm::CallInst& addYield(llvm::Instruction& before);

// Calls __weft_all_lanes. If `condition` is a vector, all its elements must be true.
llvm::Value* callAllLanes(llvm::IRBuilderBase& builder, llvm::Value* condition);

// Clang marks every call as convergent, which would keep the optimiser from moving the pure ones.
void freePurePrimitives(llvm::Module& module);

}  // namespace weft
