#include "compiler/plan/operation_costs.h"

#include "compiler/analysis/lane_pattern.h"
#include "compiler/analysis/shape_rules.h"
#include "compiler/emit/widen/packet_call.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/wide_values.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

constexpr float checkCallCycles = 150;
constexpr float checkedLaneCycles = 2;

Cost ofCall(const CallInst& call, bool isVector, const OperationTable& table) {
  const Cost simple = isVector ? table.simple : table.scalarSimple;
  const bool isDouble = call.getType()->getScalarType()->isDoubleTy();
  switch (call.getIntrinsicID()) {
    case Intrinsic::sqrt: return isDouble ? table.rootDouble : table.rootFloat;
    case Intrinsic::fshl:
    case Intrinsic::fshr: return isVector ? table.rotate : simple;
    case Intrinsic::ctlz:
    case Intrinsic::cttz:
    case Intrinsic::ctpop: return isVector ? table.countBits : simple;
    case Intrinsic::not_intrinsic: break;
    default: return call.getType()->isFPOrFPVectorTy() ? table.floating : simple;
  }
  if (callsPrimitive(call, Primitive::checkNote)) return {checkCallCycles, 10};
  if (callsPrimitive(call, Primitive::rsqrtEstimate)) return table.reciprocalEstimate;
  return callsPrimitive(call, Primitive::anyElementWise) ? table.mathCall : table.otherCall;
}

// On one register.
Cost ofOperation(const Instruction& instruction, bool isVector, const OperationTable& table) {
  const Cost simple = isVector ? table.simple : table.scalarSimple;
  const bool isLong = instruction.getType()->getScalarSizeInBits() == 64;
  if (const auto* call = dyn_cast<CallInst>(&instruction)) return ofCall(*call, isVector, table);
  if (instruction.isIntDivRem())
    return isa<Constant>(instruction.getOperand(1)) ? table.divideByConstant : table.divideInteger;
  switch (instruction.getOpcode()) {
    case Instruction::PHI:
    case Instruction::Alloca:
    case Instruction::BitCast:
    case Instruction::AddrSpaceCast:
    case Instruction::Freeze: return {};
    case Instruction::Load: return table.load;
    case Instruction::Store: return table.store;
    case Instruction::FDiv: return isLong ? table.divideDouble : table.divideFloat;
    case Instruction::Mul:
      if (!isVector) return table.scalarMultiply;
      return isLong ? table.multiplyLong : table.multiply;
    case Instruction::GetElementPtr: return table.address;
    case Instruction::SExt:
    case Instruction::ZExt:
    case Instruction::Trunc: return isVector ? table.shuffle : table.scalarResize;
    case Instruction::Select: return table.select;
    default: break;
  }
  if (isa<CastInst>(instruction)) return table.convert;
  return isa<FPMathOperator>(instruction) ? table.floating : simple;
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
  return machine_.hasMasks ? 0 : divideCeil(4 * layout_.lanes(), registerBytes(level_));
}

float OperationCosts::registersOf(const Value& value) const {
  Type* type = value.getType();
  if (type->isVoidTy() || onlyAddresses(value)) return 0;
  if (plan_.interleavesLanes) return shapes_.of(&value).isRegular() ? 1 : layout_.lanes();
  if (isScalar())
    return type->isVectorTy() || type->isFloatingPointTy() ? registersFor(type, 1) : 0;
  if (staysScalar(value)) return 0;
  // Once it is split, a rearranged vector mostly shares its registers with its sources.
  if (plan_.splitsVectors && isa<ShuffleVectorInst, InsertElementInst>(value))
    type = type->getScalarType();
  return type->isIntOrIntVectorTy(1) ? maskRegisters() : registersFor(type, distinctLanes(value));
}

Cost OperationCosts::of(const Instruction& instruction, bool isFull, unsigned sharers) const {
  Cost cost = ofAnyPlan(instruction, isFull, sharers);
  if (plan_.interleavesLanes) {
    cost.term = Term::turns;
  } else if (isScalar() && cost.term != Term::divisions) {
    cost.term = instruction.mayReadOrWriteMemory() ? Term::scalarAccesses : Term::scalarWork;
  }
  return cost;
}

Cost OperationCosts::ofAnyPlan(const Instruction& instruction, bool isFull,
                               unsigned sharers) const {
  if (isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic() && !isScalar() &&
      !provenShape(instruction, shapes_).isUniformInRows())
    return ofAccess(instruction, isFull, sharers);
  if (isScalar() || (staysScalar(instruction) && !instruction.getType()->isVoidTy()) ||
      provenShape(instruction, shapes_).isUniform())
    return ofScalars(instruction);
  // An update of local memory takes no lock, and mostly no loop.
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
      update && update->getPointerAddressSpace() == localSpace)
    return {table_.updatedLane * layout_.lanes() + (isFull ? 0 : 6), 10, Term::scatters};
  // Checked mode tells the driver of a whole packet at once.
  if (callsPrimitive(instruction, Primitive::checkNote)) {
    const unsigned calls = layout_.lanes() > mostCallingLanes ? layout_.lanes() : 1;
    return {checkCallCycles * calls + checkedLaneCycles * layout_.lanes(), 10, Term::laneCalls};
  }
  if (isa<MemIntrinsic>(instruction) ||
      (runsInEachLane(instruction) && !callsPrimitive(instruction, Primitive::anySubGroup)))
    return {3.0F * layout_.lanes() + (isFull ? 0 : 10), 10, Term::laneCalls};
  if (onlyAddresses(instruction)) return {};
  if (isa<ShuffleVectorInst, ExtractElementInst, InsertElementInst>(instruction))
    return ofRearranging(instruction);
  Cost cost = ofOperation(instruction, true, table_);
  if (const auto* phi = dyn_cast<PHINode>(&instruction);
      phi && shapes_.schedule().isJoin(*phi->getParent()))
    cost = {table_.select.cycles * (phi->getNumIncomingValues() - 1), table_.select.latency,
            Term::masks};
  cost.cycles *= registersFor(workingType(instruction), distinctLanes(instruction));
  return cost;
}

Cost OperationCosts::ofScalars(const Instruction& instruction) const {
  // A load can broadcast.
  if (isa_and_nonnull<LoadInst>(getSplatValue(&instruction)) ||
      (isa<InsertElementInst>(instruction) && isa<LoadInst>(instruction.getOperand(1))))
    return {};
  Type* type = workingType(instruction);
  Cost cost = ofOperation(instruction, type->isVectorTy(), table_);
  if (type->isVectorTy()) cost.cycles *= registersFor(type, 1);
  if (instruction.isAtomic()) cost.cycles += table_.atomic;
  // A loop's counters stand in for the sums that would make its addresses.
  const bool isIndex =
      onlyAddresses(instruction) ||
      all_of(instruction.users(), [](const User* user) { return onlyAddresses(*user); });
  if (isIndex && !instruction.mayReadOrWriteMemory() && shapes_.of(&instruction).isRegular() &&
      shapes_.schedule().loops().getLoopFor(instruction.getParent()) && isScalar())
    return {};
  // Independent chains keep more ports busy than one does.
  if (plan_.interleavesLanes) cost.cycles *= 0.65F * turnsOf(instruction);
  if (isScalar()) return cost;
  cost.term = Term::uniformWork;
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
  const float broadcasts = isa<LoadInst>(instruction) ? 0.1 : table_.shuffle.cycles;
  const bool isSplat = shape.stride == 0 && shape.rowStep.value_or(0) == 0;
  const bool rowsFillRegisters =
      registersFor(instruction.getType(), layout_.lanes()) >= layout_.rows * pieces;
  return pieces * shape.baseCount(layout_) *
             (broadcasts + (rowsFillRegisters ? 0 : table_.shuffle.cycles)) +
         (isSplat ? 0
                  : table_.simple.cycles *
                        registersFor(instruction.getType(), distinctLanes(instruction)));
}

Cost OperationCosts::ofRearranging(const Instruction& instruction) const {
  if (plan_.splitsVectors) return {};
  Type* vector = isa<ExtractElementInst>(instruction) ? instruction.getOperand(0)->getType()
                                                      : instruction.getType();
  // LLVM moves the elements of vectors of three one by one.
  if (!isPowerOf2_32(elementCount(vector)))
    return {table_.shuffle.cycles * 2 * distinctLanes(instruction), 10, Term::shuffles};
  return {table_.shuffle.cycles * registersFor(vector, distinctLanes(instruction)), 3,
          Term::shuffles};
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
  float each = (isStore ? table_.store : table_.load).cycles;
  if (bytes < registerBytes(level_) && runs > 1) each += table_.shuffle.cycles;
  if (stride != Item(accessedType(access), access.getDataLayout()).bytes())
    each += 1.5 * table_.shuffle.cycles;
  // Each run in a buffer has an address to work out, and mostly straddles one more line.
  const bool isGlobal = pointer->getType()->getPointerAddressSpace() == globalSpace;
  return pieces * each * (isFull ? 1 : 1.3) + (isFull ? 0 : 1) + (isGlobal ? runs : 0);
}

Cost OperationCosts::ofAccess(const Instruction& access, bool isFull, unsigned sharers) const {
  const Value* pointer = getLoadStorePointerOperand(&access);
  const Shape shape = shapes_.of(pointer);
  const Item item(accessedType(access), access.getDataLayout());
  const bool isStore = isa<StoreInst>(access);
  const unsigned lanes = distinctLanes(*pointer);
  const float registers = registersFor(item.type, lanes);
  const Term inRuns = isFull ? Term::runs : Term::maskedRuns;
  const Term byLane = isStore ? Term::scatters : Term::gathers;
  const float plain = (isStore ? table_.store : table_.load).cycles * registers;

  // A private variable will have its lanes side by side.
  if (const auto* variable = dyn_cast<AllocaInst>(getUnderlyingObject(pointer));
      variable && shape.isRegular() && shape.stride == shapes_.of(variable).stride)
    return {plain * (isFull || !isStore ? 1 : 2), table_.load.latency, inRuns};

  // Without masks there is no masked access to narrow elements, and vectors of odd lengths go
  // through its branches one element at a time.
  const bool isAwkward = !isFull && !machine_.hasMasks && item.elementBytes < 4 &&
                         !isPowerOf2_32(item.count * sharers);
  if (isAwkward) return {static_cast<float>(lanes * item.count), 20, byLane};
  // Beyond four elements, each register is put together from all the others.
  const float shuffles = sharers > 4 ? sharers - 1 : 1.2F;
  const float transposing = (item.count > 1 && plan_.splitsVectors) || sharers > 1
                                ? shuffles * table_.shuffle.cycles * registers
                                : 0;
  if (shape.isRegular() && shape.stride == item.bytes() * sharers && sharers > 1)
    return {ofRuns(access, item.bytes(), isFull) + transposing, 10, inRuns};
  switch (accessForm(access, shapes_, level_, isFull)) {
    case AccessForm::oneAddress: return {3, 0, Term::uniformWork};
    case AccessForm::runs:
      return {ofRuns(access, shape.stride, isFull) + transposing, table_.load.latency, inRuns};
    case AccessForm::likelyRuns:
      return {ofRuns(access, shape.stride, isFull) + transposing + 2 + 0.1F * lanes, 8, inRuns};
    case AccessForm::swappedRuns: return {3 * plain + 1, 10, Term::shuffles};
    case AccessForm::columns:
      return {lanes * 0.4F + 2 * table_.shuffle.cycles * registers, 12, Term::shuffles};
    case AccessForm::pattern: {
      const size_t spans = spansOf(*findLanePattern(const_cast<Value*>(pointer), shapes_)).size();
      return {spans * (2 * (isStore ? table_.store : table_.load).cycles + table_.shuffle.cycles),
              16, Term::shuffles};
    }
    case AccessForm::chunks: {
      const size_t loads =
          findChunks(const_cast<Value*>(pointer), item.bytes(), item.elementBytes, shapes_)
              ->starts.size();
      return {plain + loads * (table_.load.cycles + table_.shuffle.cycles) + transposing +
                  (isFull ? 0 : 2),
              16, Term::shuffles};
    }
    case AccessForm::table: {
      const unsigned permutations = findTable(access, shapes_)->permutations(item);
      return {table_.shuffle.cycles * (1.5F * permutations + 2) * lanes / permutedLanes,
              16.0F + permutations, Term::shuffles};
    }
    case AccessForm::windows:
      return {table_.windows * lanes / permutedLanes / sharers + transposing, 30, Term::shuffles};
    default: break;
  }
  const float pieces = std::ceil(1.0F * item.bytes() / registerBytes(level_));
  float each =
      (shape.isRegular() || item.bytes() >= 16 ? table_.regularLane : table_.gatheredLane) *
          pieces +
      (isStore ? table_.scatteredLane : 0);
  if (isStore && !isFull) each += 1;
  // A narrower packet would more often have no active lane, and skip the access.
  if (!isFull) each *= 1 + lanes / 128.0F;
  return {each * lanes / sharers + transposing + (isFull ? 0 : 6),
          shape.isRegular() || sharers > 1 ? 20 : table_.gatherLatency, byLane};
}

}  // namespace weft
