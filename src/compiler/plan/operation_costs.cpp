#include "compiler/plan/operation_costs.h"

#include "compiler/analysis/linear_address.h"
#include "compiler/analysis/shape_rules.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/wide_values.h"
#include "compiler/versions/llvm.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

constexpr Cost simple = {0.35, 1};
constexpr Cost floating = {0.5, 4.5};
constexpr Cost shuffle = {0.7, 2};
constexpr Cost load = {0.45, 6};
constexpr Cost store = {1, 0};

Cost ofCall(const CallInst& call, bool isVector, CpuLevel level) {
  const bool isDouble = call.getType()->getScalarType()->isDoubleTy();
  switch (call.getIntrinsicID()) {
    case Intrinsic::sqrt: return isDouble ? Cost{8, 20} : Cost{5, 14};
    case Intrinsic::fshl:
    case Intrinsic::fshr: return isVector && level < CpuLevel::avx512 ? Cost{1, 2} : simple;
    case Intrinsic::ctlz:
    case Intrinsic::cttz:
    case Intrinsic::ctpop: return isVector ? Cost{4, 10} : simple;
    case Intrinsic::not_intrinsic: break;
    default: return call.getType()->isFPOrFPVectorTy() ? floating : simple;
  }
  if (callsPrimitive(call, Primitive::rsqrtEstimate)) return {1, 4};
  return callsPrimitive(call, Primitive::anyElementWise) ? Cost{30, 80} : Cost{2, 6};
}

// On one register.
Cost ofOperation(const Instruction& instruction, bool isVector, CpuLevel level) {
  const bool isLong = instruction.getType()->getScalarSizeInBits() == 64;
  if (const auto* call = dyn_cast<CallInst>(&instruction)) return ofCall(*call, isVector, level);
  if (instruction.isIntDivRem())
    return isa<Constant>(instruction.getOperand(1)) ? Cost{3, 12} : Cost{5, 22};
  switch (instruction.getOpcode()) {
    case Instruction::PHI:
    case Instruction::Alloca:
    case Instruction::BitCast:
    case Instruction::AddrSpaceCast:
    case Instruction::Freeze: return {};
    case Instruction::Load: return load;
    case Instruction::Store: return store;
    case Instruction::FDiv: return isLong ? Cost{5, 14} : Cost{3.5, 11};
    case Instruction::Mul:
      if (!isVector) return {0.7, 3};
      return isLong && level < CpuLevel::avx512 ? Cost{3.5, 9} : Cost{1, 6};
    case Instruction::GetElementPtr: return {0.15, 0};
    case Instruction::SExt:
    case Instruction::ZExt:
    case Instruction::Trunc: return isVector ? shuffle : Cost{0.1, 0};
    case Instruction::Select: return {0.5, 1.5};
    default: break;
  }
  if (isa<CastInst>(instruction)) return {0.8, 4};
  return isa<FPMathOperator>(instruction) ? floating : simple;
}

bool onlyAddresses(const Value& value) {
  return isa<GetElementPtrInst>(value) ||
         (isa<CastInst>(value) && all_of(value.users(), IsaPred<GetElementPtrInst>));
}

// The widest type that an instruction works on.
Type* workingType(const Instruction& instruction) {
  Type* type = instruction.getType();
  if (!isa<CmpInst, CastInst, StoreInst>(instruction)) return type;
  Type* operand = instruction.getOperand(0)->getType();
  return operand->getScalarSizeInBits() > type->getScalarSizeInBits() || type->isVoidTy() ? operand
                                                                                          : type;
}

}  // namespace

unsigned OperationCosts::turnsOf(const Value& value) const {
  const Value* pointer = getLoadStorePointerOperand(&value);
  return shapes_.of(pointer ? pointer : &value).isUniform() ? 1 : layout_.lanes();
}

bool OperationCosts::staysScalar(const Value& value) const {
  return isScalar() || shapes_.of(&value).isRegular();
}

float OperationCosts::registersFor(Type* type, unsigned lanes) const {
  unsigned bits = type->isPtrOrPtrVectorTy() ? 64 : type->getScalarSizeInBits();
  if (bits < 8) bits = 32;
  const unsigned count = elementCount(type);
  const auto holding = [&](unsigned elements) {
    return divideCeil(elements * bits, 8 * registerBytes(level_));
  };
  return plan_.splitsVectors ? count * holding(lanes) : holding(count * lanes);
}

unsigned OperationCosts::distinctLanes(const Value& value) const {
  const Shape shape = shapes_.of(&value);
  return shape.repeatsInRows() && (shape.isRegular() || !isa<PHINode>(value)) ? layout_.columns
                                                                              : layout_.lanes();
}

float OperationCosts::maskRegisters() const {
  return level_ == CpuLevel::avx512 ? 0 : divideCeil(4 * layout_.lanes(), registerBytes(level_));
}

float OperationCosts::registersOf(const Value& value) const {
  Type* type = value.getType();
  if (type->isVoidTy() || onlyAddresses(value)) return 0;
  if (plan_.takesTurns) return shapes_.of(&value).isRegular() ? 1 : layout_.lanes();
  if (isScalar())
    return type->isVectorTy() || type->isFloatingPointTy() ? registersFor(type, 1) : 0;
  if (staysScalar(value)) return 0;
  // Once it is split, a rearranged vector mostly shares its registers with its sources.
  if (plan_.splitsVectors && isa<ShuffleVectorInst, InsertElementInst>(value))
    type = type->getScalarType();
  return type->isIntOrIntVectorTy(1) ? maskRegisters() : registersFor(type, distinctLanes(value));
}

Cost OperationCosts::of(const Instruction& instruction, bool isFull, unsigned sharers) const {
  if (isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic() && !isScalar() &&
      !provenShape(instruction, shapes_).isUniformInRows())
    return ofAccess(instruction, isFull, sharers);
  if (isScalar() || (staysScalar(instruction) && !instruction.getType()->isVoidTy()) ||
      provenShape(instruction, shapes_).isUniform())
    return ofScalars(instruction);
  if (isa<MemIntrinsic>(instruction) ||
      (runsInEachLane(instruction) && !callsPrimitive(instruction, Primitive::anySubGroup)))
    return {3.0F * layout_.lanes() + (isFull ? 0 : 10), 10};
  if (onlyAddresses(instruction)) return {};
  if (isa<ShuffleVectorInst, ExtractElementInst, InsertElementInst>(instruction))
    return ofRearranging(instruction);
  Cost cost = ofOperation(instruction, true, level_);
  if (const auto* phi = dyn_cast<PHINode>(&instruction);
      phi && shapes_.schedule().isJoin(*phi->getParent()))
    cost = {0.5F * (phi->getNumIncomingValues() - 1), 1.5};
  cost.cycles *= registersFor(workingType(instruction), distinctLanes(instruction));
  return cost;
}

Cost OperationCosts::ofScalars(const Instruction& instruction) const {
  // A load can broadcast.
  if (isa_and_nonnull<LoadInst>(getSplatValue(&instruction)) ||
      (isa<InsertElementInst>(instruction) && isa<LoadInst>(instruction.getOperand(1))))
    return {};
  Type* type = workingType(instruction);
  Cost cost = ofOperation(instruction, type->isVectorTy(), level_);
  if (type->isVectorTy()) cost.cycles *= registersFor(type, 1);
  if (isa<LoadInst, StoreInst>(instruction) && isScalar())
    cost.cycles += ofStartingRun(instruction);
  if (instruction.isAtomic()) cost.cycles += 2.5;
  // A loop's counters stand in for the sums that would make its addresses.
  const bool isIndex =
      onlyAddresses(instruction) ||
      all_of(instruction.users(), [](const User* user) { return onlyAddresses(*user); });
  if (isIndex && !instruction.mayReadOrWriteMemory() && shapes_.of(&instruction).isRegular() &&
      shapes_.schedule().loops().getLoopFor(instruction.getParent()) && isScalar())
    return {};
  // Independent chains keep more ports busy than one does.
  if (plan_.takesTurns) cost.cycles *= 0.65F * turnsOf(instruction);
  if (isScalar()) return cost;
  // Beside vector work, scalar arithmetic has ports of its own.
  if (!instruction.mayReadOrWriteMemory() && !instruction.isIntDivRem()) cost.cycles /= 3;
  const Shape shape = shapes_.of(&instruction);
  if (shape.isRegular()) cost.cycles *= shape.baseCount(layout_);
  if (shapes_.isGuess(instruction))
    cost.cycles += all_of(instruction.operands(),
                          [&](const Use& use) { return shapes_.of(use).repeatsInRows(); })
                       ? 1.5
                       : 1.5 * layout_.rows;
  cost.cycles += ofSpreading(instruction);
  return cost;
}

// A scalar that meets a varying value has to be made into a vector.
float OperationCosts::ofSpreading(const Instruction& instruction) const {
  const bool meetsVector = any_of(instruction.users(), [&](const User* user) {
    return !staysScalar(*user) && !isa<LoadInst, StoreInst, BranchInst>(user);
  });
  if (!meetsVector || onlyAddresses(instruction)) return 0;
  const Shape shape = shapes_.of(&instruction);
  const float pieces = plan_.splitsVectors ? elementCount(instruction.getType()) : 1;
  const float broadcasts = isa<LoadInst>(instruction) ? 0.1 : shuffle.cycles;
  const bool isSplat = shape.stride == 0 && shape.rowStep.value_or(0) == 0;
  const bool rowsFillRegisters =
      registersFor(instruction.getType(), layout_.lanes()) >= layout_.rows * pieces;
  return pieces * shape.baseCount(layout_) *
             (broadcasts + (rowsFillRegisters ? 0 : shuffle.cycles)) +
         (isSplat
              ? 0
              : simple.cycles * registersFor(instruction.getType(), distinctLanes(instruction)));
}

Cost OperationCosts::ofRearranging(const Instruction& instruction) const {
  if (plan_.splitsVectors) return {};
  Type* vector = isa<ExtractElementInst>(instruction) ? instruction.getOperand(0)->getType()
                                                      : instruction.getType();
  return {shuffle.cycles * registersFor(vector, distinctLanes(instruction)), 3};
}

float OperationCosts::ofRuns(const Instruction& access, int64_t stride, bool isFull) const {
  const Value* pointer = getLoadStorePointerOperand(&access);
  const Shape shape = shapes_.of(pointer);
  const bool isStore = isa<StoreInst>(access);
  const unsigned lanes = distinctLanes(*pointer);
  const unsigned runs =
      shape.isRegular() && shape.runsThrough(layout_) ? 1 : lanes / layout_.columns;
  const float bytes = 1.0F * std::abs(stride) * lanes / runs;
  const float pieces = runs * std::ceil(bytes / registerBytes(level_));
  float each = (isStore ? store : load).cycles;
  if (bytes < registerBytes(level_) && runs > 1) each += shuffle.cycles;
  if (stride != Item(accessedType(access), access.getDataLayout()).bytes())
    each += 1.5 * shuffle.cycles;
  float cycles = pieces * each * (isFull ? 1 : 1.3) + (isFull ? 0 : 1);

  return cycles + runs * ofStartingRun(access);
}

// Memory delivers long runs best, above all where each iteration of a loop starts a new one.
float OperationCosts::ofStartingRun(const Instruction& access) const {
  auto* pointer = const_cast<Value*>(getLoadStorePointerOperand(&access));
  if (pointer->getType()->getPointerAddressSpace() != globalSpace) return 0;
  const Loop* loop = shapes_.schedule().loops().getLoopFor(access.getParent());
  const std::optional<int32_t> step = loop ? linearAddress(pointer, true).stepIn(*loop) : 0;
  if (step && std::abs(*step) < limits::cacheLine) return isScalar() ? 0 : 1;
  if (!isScalar()) return 3;
  // Scalar code comes back to the same line for the next work-item, long after.
  const Shape shape = shapes_.of(pointer);
  if (!shape.hasStride() || shape.stride == 0) return 0;
  return std::abs(shape.stride) < limits::cacheLine ? 8 : 3;
}

Cost OperationCosts::ofAccess(const Instruction& access, bool isFull, unsigned sharers) const {
  const Value* pointer = getLoadStorePointerOperand(&access);
  const Shape shape = shapes_.of(pointer);
  const Item item(accessedType(access), access.getDataLayout());
  const bool isStore = isa<StoreInst>(access);
  const unsigned lanes = distinctLanes(*pointer);
  const float registers = registersFor(item.type, lanes);
  const float plain = (isStore ? store : load).cycles * registers;

  // A private variable will have its lanes side by side.
  if (const auto* variable = dyn_cast<AllocaInst>(getUnderlyingObject(pointer));
      variable && shape.isRegular() && shape.stride == shapes_.of(variable).stride)
    return {plain * (isFull || !isStore ? 1 : 2), load.latency};

  // Before AVX-512 there is no masked access to narrow elements, and vectors of odd lengths go
  // through its branches one element at a time.
  const bool isAwkward = !isFull && level_ < CpuLevel::avx512 && item.elementBytes < 4 &&
                         !isPowerOf2_32(item.count * sharers);
  if (isAwkward) return {static_cast<float>(lanes * item.count), 20};
  const float transposing = (item.count > 1 && plan_.splitsVectors) || sharers > 1
                                ? 1.2F * shuffle.cycles * registers
                                : 0;
  if (shape.isRegular() && shape.stride == item.bytes() * sharers && sharers > 1)
    return {ofRuns(access, item.bytes(), isFull) + transposing, 10};
  switch (accessForm(access, shapes_, level_, isFull)) {
    case AccessForm::oneAddress: return {3, 0};
    case AccessForm::runs:
      return {ofRuns(access, shape.stride, isFull) + transposing, load.latency};
    case AccessForm::likelyRuns:
      return {ofRuns(access, shape.stride, isFull) + transposing + 2 + 0.1F * lanes, 8};
    case AccessForm::swappedRuns: return {3 * plain + 1, 10};
    case AccessForm::columns: return {lanes * 0.4F + 2 * shuffle.cycles * registers, 12};
    default: break;
  }
  const float pieces = std::ceil(1.0F * item.bytes() / registerBytes(level_));
  float each =
      (shape.isRegular() || item.bytes() >= 16 ? 0.9F : 1.4F) * pieces + (isStore ? 0.6F : 0);
  if (isStore && !isFull) each += 1;
  // A narrower packet would more often have no active lane, and skip the access.
  if (!isFull) each *= 1 + lanes / 128.0F;
  return {each * lanes / sharers + transposing + (isFull ? 0 : 6), 20};
}

}  // namespace weft
