#include "compiler/emit/widen/widen_atomic.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/emit/widen/lane_addresses.h"
#include "compiler/emit/widen/widen_instruction.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/wide_values.h"

namespace weft {

using namespace llvm;

namespace {

// The operand that changes nothing, for an operation whose order does not matter.
std::optional<APInt> identityOf(const AtomicRMWInst& atomic) {
  if (!atomic.getType()->isIntegerTy()) return std::nullopt;
  const unsigned bits = atomic.getType()->getIntegerBitWidth();
  switch (atomic.getOperation()) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub:
    case AtomicRMWInst::Or:
    case AtomicRMWInst::Xor:
    case AtomicRMWInst::UMax: return APInt::getZero(bits);
    case AtomicRMWInst::And:
    case AtomicRMWInst::UMin: return APInt::getAllOnes(bits);
    case AtomicRMWInst::Max: return APInt::getSignedMinValue(bits);
    case AtomicRMWInst::Min: return APInt::getSignedMaxValue(bits);
    default: return std::nullopt;
  }
}

// One operation with the total of the lanes; a prefix scan tells each what it would have read.
Value* combine(Packet& packet, AtomicRMWInst& atomic, const APInt& identity) {
  IRBuilder<>& builder = packet.builder();
  const int lanes = packet.lanes();
  const AtomicRMWInst::BinOp operation = atomic.getOperation();
  const AtomicRMWInst::BinOp fold =
      operation == AtomicRMWInst::Sub ? AtomicRMWInst::Add : operation;
  Value* nothing = ConstantInt::get(wideType(atomic.getType(), lanes), identity);
  const auto shifted = [&](Value* values, int distance) {
    SmallVector<int, 32> sources;
    for (int lane = 0; lane < lanes; ++lane)
      sources.push_back(lane < distance ? lanes : lane - distance);
    return builder.CreateShuffleVector(values, nothing, sources);
  };

  Value* scan = builder.CreateSelect(packet.mask(), packet.wide(atomic.getValOperand()), nothing);
  for (int distance = 1; distance < lanes; distance *= 2)
    scan = buildAtomicRMWValue(fold, builder, shifted(scan, distance), scan);
  Value* total = builder.CreateExtractElement(scan, lanes - 1);
  Instruction* single = atomic.clone();
  single->setOperand(0, packet.base(atomic.getPointerOperand()));
  single->setOperand(1, total);
  Value* before = splat(builder, builder.Insert(single), lanes);
  return buildAtomicRMWValue(operation, builder, before, shifted(scan, 1));
}

// In a full packet, each lane takes what the one before it left, so only the last value is stored.
Value* exchangeLaneByLane(Packet& packet, AtomicRMWInst& atomic) {
  IRBuilder<>& builder = packet.builder();
  Value* values = packet.wide(atomic.getValOperand());
  Instruction* single = atomic.clone();
  single->setOperand(0, packet.base(atomic.getPointerOperand()));
  single->setOperand(1, builder.CreateExtractElement(values, packet.lanes() - 1));
  Value* before = builder.Insert(single);
  Value* passed = permute(builder, values, packet.lanes(), [](int lane) { return lane - 1; });
  return builder.CreateInsertElement(passed, before, uint64_t{0});
}

Value* updateAt(Packet& packet, const AtomicRMWInst& atomic, Value* address, Value* operand) {
  Instruction* copy = atomic.clone();
  copy->setOperand(0, address);
  copy->setOperand(1, operand);
  return packet.builder().Insert(copy);
}

Value* updateInActiveLanes(Packet& packet, AtomicRMWInst& atomic) {
  const LaneAddresses addresses(packet, atomic.getPointerOperand());
  return packet.forEachLane(
      atomic.use_empty() ? packet.builder().getVoidTy() : atomic.getType(), [&](Value* lane) {
        Value* address = addresses.of(lane);
        return updateAt(packet, atomic, address, packet.item(atomic.getValOperand(), lane));
      });
}

// The inactive lanes update a place that does not matter.
Value* updateInAllLanes(Packet& packet, AtomicRMWInst& atomic) {
  // A wide packet would take long to compile if it were unrolled.
  constexpr unsigned mostUnrolled = 16;
  const bool loops =
      atomic.use_empty() && packet.lanes() > mostUnrolled && packet.level() >= CpuLevel::avx2;
  LaneAddresses addresses(packet, atomic.getPointerOperand());
  addresses.divertInactiveLanes();
  loops ? addresses.prepareForLoop() : addresses.prepareForEachLane();
  Value* operand = atomic.getValOperand();
  std::optional<LaneArray> operands;
  if (!packet.shapeOf(operand).isUniform())
    operands.emplace(packet, packet.wide(operand), operand->getType());
  const auto update = [&](Value* lane) {
    Value* address = addresses.of(lane);
    return updateAt(packet, atomic, address, operands ? operands->at(lane) : packet.base(operand));
  };
  if (!atomic.use_empty()) return packet.forAllLanes(update);
  if (loops) {
    packet.loopOverAllLanes(mostUnrolled / 2, [&](Value* lane) { update(lane); });
  } else {
    packet.forAllLanes(update);
  }
  return nullptr;
}

// A local update takes no lock, so unless most lanes are idle, finding the next active
// lane would cost more than it does.
Value* updateInEachLane(Packet& packet, AtomicRMWInst& atomic) {
  if (atomic.getPointerAddressSpace() != localSpace) return updateInActiveLanes(packet, atomic);
  if (packet.isFull()) return updateInAllLanes(packet, atomic);
  // Two forms are worth it only under a condition in a loop. A loop's full trips have a copy of
  // their own.
  const BasicBlock* block = atomic.getParent();
  const Loop* loop = packet.shapes().schedule().loops().getLoopFor(block);
  if (!loop || block == loop->getHeader() || block == loop->getLoopLatch() || packet.lanes() < 8 ||
      packet.level() < CpuLevel::avx2)
    return updateInActiveLanes(packet, atomic);
  IRBuilder<>& builder = packet.builder();
  Value* active = builder.CreateUnaryIntrinsic(Intrinsic::ctpop, laneBits(builder, packet.mask()));
  return packet.either(
      builder.CreateICmpUGT(active, ConstantInt::get(active->getType(), packet.lanes() / 2)),
      [&] { return updateInAllLanes(packet, atomic); },
      [&] { return updateInActiveLanes(packet, atomic); });
}

}  // namespace

Value* widenAtomic(Packet& packet, Instruction& atomic) {
  auto* update = dyn_cast<AtomicRMWInst>(&atomic);
  if (!update) return copyForEachLane(packet, atomic);
  if (!packet.shapeOf(update->getPointerOperand()).isUniform())
    return updateInEachLane(packet, *update);
  if (const std::optional<APInt> identity = identityOf(*update))
    return combine(packet, *update, *identity);
  if (update->getOperation() != AtomicRMWInst::Xchg || update->use_empty())
    return updateInEachLane(packet, *update);
  if (packet.isFull()) return exchangeLaneByLane(packet, *update);
  return packet.either(
      allLanes(packet.builder(), packet.mask()),
      [&] { return exchangeLaneByLane(packet, *update); },
      [&] { return updateInEachLane(packet, *update); });
}

}  // namespace weft
