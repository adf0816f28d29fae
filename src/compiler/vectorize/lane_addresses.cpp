#include "compiler/vectorize/lane_addresses.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>

#include <numeric>

#include "compiler/vectorize/shape_rules.h"
#include "compiler/vectorize/wide_values.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

LaneAddresses::LaneAddresses(Packet& packet, Value* pointer) : packet_(packet) {
  if (!takeApart(pointer)) indices_ = packet.wide(pointer);
}

bool LaneAddresses::takeApart(Value* pointer) {
  SmallMapVector<Value*, APInt, 4> terms;
  APInt constant(64, 0);
  // An offset within a small object is its own low 32 bits, whatever the terms of its sum.
  bool isSmall = true;
  Value* root = pointer;
  while (!packet_.shapeOf(root).isUniform()) {
    auto* gep = dyn_cast<GEPOperator>(root);
    if (!gep || !gep->collectOffset(packet_.dataLayout(), 64, terms, constant)) return false;
    isSmall &= isInSmallObject(*gep, packet_.shapes());
    root = gep->getPointerOperand();
  }

  IRBuilder<>& builder = packet_.builder();
  IntegerType* indexType = builder.getIntNTy(isSmall ? 32 : 64);
  const auto wideIndex = [&](Value* term) {
    Value* narrow = nullptr;
    if (!match(term, m_ZExtOrSExt(m_Value(narrow)))) narrow = term;
    return builder.CreateIntCast(packet_.wide(narrow), wideType(indexType, packet_.lanes()),
                                 !isa<ZExtInst>(term));
  };

  // A small constant goes to the base, where neighbouring fields of a struct can share indices.
  base_ = packet_.base(root);
  if (constant.abs().ult(1 << 16))
    base_ = builder.CreatePtrAdd(base_, builder.getInt(std::exchange(constant, APInt(64, 0))));
  scale_ = std::gcd(8, constant.getSExtValue());
  for (const auto& [term, factor] : terms) scale_ = std::gcd(scale_, factor.getSExtValue());
  const auto scaled = [&](const APInt& factor) {
    return ConstantInt::get(wideType(indexType, packet_.lanes()),
                            factor.sdiv(scale_).sextOrTrunc(indexType->getBitWidth()));
  };
  indices_ = scaled(constant);
  for (const auto& [term, factor] : terms)
    indices_ = builder.CreateAdd(builder.CreateMul(wideIndex(term), scaled(factor)), indices_);
  return true;
}

Value* LaneAddresses::addressAt(Value* index) const {
  if (!base_) return index;
  IRBuilder<>& builder = packet_.builder();
  return builder.CreateGEP(builder.getIntNTy(8 * scale_), base_, index);
}

Value* LaneAddresses::all() const { return addressAt(indices_); }

Value* LaneAddresses::of(Value* lane) const {
  return addressAt(packet_.builder().CreateExtractElement(indices_, lane));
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
  Value* bits = builder.CreateZExt(laneBits(builder, packet_.mask()), builder.getInt64Ty());
  Value* first = builder.CreateBinaryIntrinsic(Intrinsic::cttz, bits, builder.getTrue());
  Value* active = splat(builder, builder.CreateExtractElement(indices_, first), packet_.lanes());
  indices_ = builder.CreateSelect(packet_.mask(), indices_, active);
}

}  // namespace weft
