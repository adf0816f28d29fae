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

Value* updateInEachLane(Packet& packet, AtomicRMWInst& atomic) {
  const LaneAddresses addresses(packet, atomic.getPointerOperand());
  const auto updateLane = [&](Value* lane) -> Value* {
    Instruction* copy = atomic.clone();
    copy->setOperand(0, addresses.of(lane));
    copy->setOperand(1, packet.item(atomic.getValOperand(), lane));
    return packet.builder().Insert(copy);
  };
  // A local update takes no lock, so a loop around it would cost more than it does.
  if (packet.isFull() && atomic.getPointerAddressSpace() == localSpace)
    return packet.forAllLanes(updateLane);
  return packet.forEachLane(atomic.use_empty() ? packet.builder().getVoidTy() : atomic.getType(),
                            updateLane);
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
