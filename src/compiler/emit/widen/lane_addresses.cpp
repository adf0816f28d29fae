#include "compiler/emit/widen/lane_addresses.h"

#include <numeric>

#include "compiler/analysis/linear_address.h"
#include "compiler/ir/wide_values.h"

namespace weft {

using namespace llvm;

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

std::pair<Value*, Value*> LaneAddresses::inWords(unsigned lanes) const {
  IRBuilder<>& builder = packet_.builder();
  Type* words = wideType(builder.getInt32Ty(), lanes);
  Value* offsets = slice(builder, indices_, 0, lanes);
  Value* start = base_ ? base_ : offsets;
  Value* skew =
      builder.CreateAnd(builder.CreatePtrToInt(start, base_ ? builder.getInt32Ty() : words), 3);
  Value* pointers = builder.CreatePtrAdd(start, builder.CreateNeg(skew));
  if (base_) {
    offsets = builder.CreateAdd(builder.CreateMul(offsets, ConstantInt::get(words, scale_)),
                                splat(builder, skew, lanes));
    pointers = builder.CreatePtrAdd(pointers,
                                    builder.CreateAnd(offsets, ConstantInt::getSigned(words, -4)));
    skew = builder.CreateAnd(offsets, 3);
  }
  return {pointers, builder.CreateShl(skew, 3)};
}

Value* LaneAddresses::of(Value* lane) const {
  if (packet_.shapeOf(pointer_).isRegular() && packet_.isFull() && isa<Constant>(lane))
    return packet_.item(pointer_, lane);
  return addressAt(packet_.inLane(indices_, indices_->getType()->getScalarType(), lane));
}

Value* LaneAddresses::follow(int64_t stride) const {
  IRBuilder<>& builder = packet_.builder();
  if (stride % scale_ != 0) return builder.getFalse();
  const Layout layout = packet_.layout();
  // An inactive lane may hold anything, even the first one, which the others are measured from.
  Value* indices = builder.CreateFreeze(indices_);
  if (!base_)
    indices = builder.CreatePtrToInt(indices, wideType(builder.getInt64Ty(), layout.lanes()));
  Value* firsts = permute(builder, indices, layout.lanes(),
                          [&](unsigned lane) { return lane - lane % layout.columns; });
  Value* steps = packet_.spread(Constant::getNullValue(indices->getType()->getScalarType()),
                                stride / scale_, 0, layout);
  Value* differs = builder.CreateICmpNE(builder.CreateSub(indices, steps), firsts);
  return builder.CreateNot(anyLane(builder, builder.CreateAnd(differs, packet_.mask())));
}

void LaneAddresses::copyToInactiveLanes() {
  if (packet_.isFull()) return;
  IRBuilder<>& builder = packet_.builder();
  Value* first = firstSetBit(builder, laneBits(builder, packet_.mask()));
  Value* active = splat(builder, builder.CreateExtractElement(indices_, first), packet_.lanes());
  indices_ = builder.CreateSelect(packet_.mask(), indices_, active);
}

Value* addressWith(Packet& packet, Value* pointer, const Value* term, Value* value) {
  IRBuilder<>& builder = packet.builder();
  const LinearAddress sum = varyingPart(pointer, packet.shapes());
  Value* offset = builder.getInt32(sum.constant);
  for (const auto& [part, factor] : sum.terms) {
    Value* number =
        part == term ? value : builder.CreateSExtOrTrunc(packet.base(part), value->getType());
    offset = builder.CreateAdd(builder.CreateMul(number, builder.getInt32(factor)), offset);
  }
  return builder.CreatePtrAdd(packet.base(sum.root),
                              builder.CreateSExt(offset, builder.getInt64Ty()));
}

}  // namespace weft
