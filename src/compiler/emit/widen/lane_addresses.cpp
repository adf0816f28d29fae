#include "compiler/emit/widen/lane_addresses.h"

#include <numeric>

#include "compiler/ir/wide_values.h"

namespace weft {

using namespace llvm;

namespace {

Value* addressOfSum(Packet& packet, const LinearAddress& sum, const Value* term, Value* value) {
  IRBuilder<>& builder = packet.builder();
  Value* offset = builder.getInt32(sum.constant);
  for (const auto& [part, factor] : sum.terms) {
    Value* number =
        part == term ? value : builder.CreateSExtOrTrunc(packet.base(part), offset->getType());
    offset = builder.CreateAdd(builder.CreateMul(number, builder.getInt32(factor)), offset);
  }
  return builder.CreatePtrAdd(packet.base(sum.root),
                              builder.CreateSExt(offset, builder.getInt64Ty()));
}

}  // namespace

LaneAddresses::LaneAddresses(Packet& packet, Value* pointer) : packet_(packet), pointer_(pointer) {
  if (!takeApart()) indices_ = packet.wide(pointer);
}

bool LaneAddresses::takeApart() {
  const auto isUniform = [&](const Value* value) { return packet_.shapeOf(value).isUniform(); };
  LinearAddress sum = varyingPart(pointer_, packet_.shapes());
  if (!isUniform(sum.root)) return false;

  // A small constant goes to the base, so that neighbouring fields of a struct share indices.
  const int64_t field = isInt<17>(sum.constant) ? std::exchange(sum.constant, 0) : 0;
  scale_ = std::gcd(sum.unit, sum.constant % sum.unit);
  IRBuilder<>& builder = packet_.builder();
  const auto add = [&](Value*& total, Value* term, int64_t factor) {
    Type* type = total->getType();
    Value* scaled = builder.CreateSExtOrTrunc(term, type);
    if (factor != scale_)
      scaled = builder.CreateMul(scaled, ConstantInt::get(type, Lo_32(factor / scale_)));
    total = total == Constant::getNullValue(type) ? scaled : builder.CreateAdd(total, scaled);
  };
  Value* shared = builder.getInt32(sum.constant / scale_);
  indices_ = Constant::getNullValue(wideType(builder.getInt32Ty(), packet_.lanes()));
  for (const auto& [term, factor] : sum.terms)
    isUniform(term) ? add(shared, packet_.base(term), factor)
                    : add(indices_, packet_.wide(term), factor);

  const auto* address = dyn_cast<Instruction>(pointer_);
  const Loop* loop =
      address ? packet_.shapes().schedule().loops().getLoopFor(address->getParent()) : nullptr;
  isInvariant_ = loop && all_of(make_first_range(sum.terms), [&](const Value* term) {
                   return isUniform(term) || loop->isLoopInvariant(term);
                 });

  base_ = packet_.base(sum.root);
  if (shared != builder.getInt32(0) && packet_.isFull()) {
    // Distances from the first lane do not depend on the shared part, so loops can keep them.
    Value* first = builder.CreateExtractElement(indices_, uint64_t{0});
    indices_ = builder.CreateSub(indices_, splat(builder, first, packet_.lanes()));
    base_ = addressAt(builder.CreateAdd(shared, first));
  } else if (shared != builder.getInt32(0)) {
    indices_ = builder.CreateAdd(indices_, splat(builder, shared, packet_.lanes()));
  }
  if (field != 0) base_ = builder.CreatePtrAdd(base_, builder.getInt64(field));
  return true;
}

Value* LaneAddresses::addressAt(Value* index) const {
  if (!base_) return index;
  IRBuilder<>& builder = packet_.builder();
  return builder.CreateGEP(builder.getIntNTy(8 * scale_), base_, index);
}

Value* LaneAddresses::first(unsigned lanes) const {
  return addressAt(slice(packet_.builder(), indices_, 0, lanes));
}

std::pair<Value*, Value*> LaneAddresses::inBytes() const {
  return {base_,
          packet_.builder().CreateMul(indices_, ConstantInt::get(indices_->getType(), scale_))};
}

std::pair<Value*, Value*> LaneAddresses::inWords(unsigned lanes, unsigned straddlingBytes) const {
  IRBuilder<>& builder = packet_.builder();
  Type* words = wideType(builder.getInt32Ty(), lanes);
  Value* offsets = slice(builder, base_ ? inBytes().second : indices_, 0, lanes);
  Value* lowBits =
      builder.CreatePtrToInt(base_ ? base_ : offsets, base_ ? builder.getInt32Ty() : words);
  if (base_) lowBits = builder.CreateAdd(offsets, splat(builder, lowBits, lanes));
  Value* skew = builder.CreateAnd(lowBits, 3);
  if (straddlingBytes != 0) {
    Value* fits = builder.CreateICmpULE(skew, ConstantInt::get(words, 4 - straddlingBytes));
    skew = builder.CreateSelect(fits, skew, Constant::getNullValue(words));
  }
  Value* pointers = base_ ? builder.CreatePtrAdd(base_, builder.CreateSub(offsets, skew))
                          : builder.CreatePtrAdd(offsets, builder.CreateNeg(skew));
  return {pointers, builder.CreateShl(skew, 3)};
}

Value* LaneAddresses::of(Value* lane) const {
  if (array_) return addressAt(array_->at(lane));
  if (packet_.shapeOf(pointer_).isRegular() && packet_.isFull() && isa<Constant>(lane))
    return packet_.item(pointer_, lane);
  return addressAt(packet_.inLane(indices_, indices_->getType()->getScalarType(), lane));
}

Value* LaneAddresses::follow(int64_t stride, unsigned guide) const {
  IRBuilder<>& builder = packet_.builder();
  if (stride % scale_ != 0) return builder.getFalse();
  const Layout layout = packet_.layout();
  // An inactive lane may hold anything, even the one that the others are measured from.
  Value* indices = builder.CreateFreeze(indices_);
  if (!base_)
    indices = builder.CreatePtrToInt(indices, wideType(builder.getInt64Ty(), layout.lanes()));
  Value* steps = packet_.spread(Constant::getNullValue(indices->getType()->getScalarType()),
                                stride / scale_, 0, layout);
  Value* starts = builder.CreateSub(indices, steps);
  Value* guides = permute(builder, starts, layout.lanes(),
                          [&](unsigned lane) { return lane - lane % layout.columns + guide; });
  Value* differs = builder.CreateICmpNE(starts, guides);
  return builder.CreateNot(anyLane(builder, builder.CreateAnd(differs, packet_.mask())));
}

void LaneAddresses::copyToInactiveLanes() {
  if (packet_.isFull()) return;
  IRBuilder<>& builder = packet_.builder();
  Value* first = firstSetBit(builder, laneBits(builder, packet_.mask()));
  Value* active = splat(builder, builder.CreateExtractElement(indices_, first), packet_.lanes());
  indices_ = builder.CreateSelect(packet_.mask(), indices_, active);
}

void LaneAddresses::divertInactiveLanes() {
  if (packet_.isFull()) return;
  IRBuilder<>& builder = packet_.builder();
  Value* harmless = packet_.harmlessPlace(pointer_->getType());
  if (base_) {
    Value* bytes = builder.CreatePtrDiff(builder.getInt8Ty(), harmless, base_);
    harmless =
        builder.CreateAShr(builder.CreateTrunc(bytes, builder.getInt32Ty()), Log2_64(scale_));
  }
  // With one place for all, each would wait for the one before it.
  Value* places = packet_.spread(harmless, base_ ? 8 / scale_ : 8, 0, {1, packet_.lanes()});
  indices_ = builder.CreateSelect(packet_.mask(), indices_, places);
}

void LaneAddresses::prepareForEachLane() {
  if (!packet_.isFull() || (!packet_.shapeOf(pointer_).isRegular() && !isInvariant_))
    prepareForLoop();
}

void LaneAddresses::prepareForLoop() {
  array_.emplace(packet_, indices_, indices_->getType()->getScalarType());
}

Value* uniformAddress(Packet& packet, const LinearAddress& sum) {
  return addressOfSum(packet, sum, nullptr, nullptr);
}

Value* wideOffsets(Packet& packet, const LinearAddress& sum) {
  IRBuilder<>& builder = packet.builder();
  Type* type = wideType(builder.getInt32Ty(), packet.lanes());
  Value* offsets = ConstantInt::get(type, Lo_32(sum.constant));
  for (const auto& [term, factor] : sum.terms) {
    Value* number = builder.CreateSExtOrTrunc(packet.wide(term), type);
    offsets = builder.CreateAdd(builder.CreateMul(number, ConstantInt::get(type, Lo_32(factor))),
                                offsets);
  }
  return offsets;
}

Value* addressWith(Packet& packet, Value* pointer, const Value* term, Value* value) {
  return addressOfSum(packet, varyingPart(pointer, packet.shapes()), term, value);
}

}  // namespace weft
