#include "compiler/ir/wide_values.h"

#include <llvm/Analysis/VectorUtils.h>

namespace weft {

using namespace llvm;

namespace {

unsigned memberCount(const Type* aggregate) {
  return aggregate->isStructTy() ? aggregate->getStructNumElements()
                                 : aggregate->getArrayNumElements();
}

Value* fromMembers(IRBuilder<>& builder, Type* type, function_ref<Value*(unsigned)> member) {
  Value* result = PoisonValue::get(type);
  for (unsigned i = 0; i < memberCount(type); ++i)
    result = builder.CreateInsertValue(result, member(i), i);
  return result;
}

Value* elementIndex(IRBuilder<>& builder, Value* lane, unsigned count, unsigned element) {
  Type* type = lane->getType();
  return builder.CreateAdd(builder.CreateMul(lane, ConstantInt::get(type, count)),
                           ConstantInt::get(type, element));
}

Value* countZeros(IRBuilder<>& builder, Intrinsic::ID fromEnd, Value* bits) {
  if (bits->getType()->getIntegerBitWidth() < 64)
    bits = builder.CreateZExt(bits, builder.getInt64Ty());
  return builder.CreateTrunc(builder.CreateBinaryIntrinsic(fromEnd, bits, builder.getTrue()),
                             builder.getInt64Ty());
}

// Folds halves together until 16 lanes are left, which one instruction of AVX-512 can test.
Value* foldedBits(IRBuilder<>& builder, Value* mask, Instruction::BinaryOps operation) {
  for (unsigned half = elementCount(mask->getType()) / 2; half >= 16; half /= 2) {
    Value* low = slice(builder, mask, 0, half);
    mask = builder.CreateBinOp(operation, low, slice(builder, mask, half, half));
  }
  return laneBits(builder, mask);
}

}  // namespace

unsigned elementCount(const Type* type) {
  const auto* vector = dyn_cast<FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

Type* wideType(Type* type, unsigned lanes) {
  if (type->isVoidTy()) return type;
  if (type->isArrayTy())
    return ArrayType::get(wideType(type->getArrayElementType(), lanes), memberCount(type));
  if (!type->isStructTy())
    return FixedVectorType::get(type->getScalarType(), lanes * elementCount(type));
  SmallVector<Type*> members;
  for (Type* member : type->subtypes()) members.push_back(wideType(member, lanes));
  return StructType::get(type->getContext(), members);
}

Value* splat(IRBuilder<>& builder, Value* item, unsigned lanes) {
  Type* type = item->getType();
  if (type->isAggregateType())
    return fromMembers(builder, wideType(type, lanes), [&](unsigned i) {
      return splat(builder, builder.CreateExtractValue(item, i), lanes);
    });
  if (!type->isVectorTy()) return builder.CreateVectorSplat(lanes, item);
  const unsigned count = elementCount(type);
  return permute(builder, item, lanes * count, [&](unsigned i) { return i % count; });
}

Value* permute(IRBuilder<>& builder, Value* vector, unsigned count,
               function_ref<int(unsigned)> source) {
  SmallVector<int, 64> sources;
  for (unsigned i = 0; i < count; ++i) sources.push_back(source(i));
  if (count == elementCount(vector->getType()) && ShuffleVectorInst::isIdentityMask(sources, count))
    return vector;
  return builder.CreateShuffleVector(vector, sources);
}

Value* slice(IRBuilder<>& builder, Value* vector, unsigned first, unsigned count) {
  return permute(builder, vector, count, [&](unsigned i) { return first + i; });
}

Value* repeatEach(IRBuilder<>& builder, Value* vector, unsigned times) {
  return permute(builder, vector, elementCount(vector->getType()) * times,
                 [&](unsigned i) { return i / times; });
}

Value* concatenate(IRBuilder<>& builder, ArrayRef<Value*> parts) {
  if (all_equal(parts) && !parts[0]->getType()->isAggregateType())
    return splat(builder, parts[0], parts.size());
  Type* type = parts[0]->getType();
  if (!type->isAggregateType()) return concatenateVectors(builder, parts);
  return fromMembers(builder, wideType(type, parts.size()), [&](unsigned i) {
    SmallVector<Value*> members;
    for (Value* part : parts) members.push_back(builder.CreateExtractValue(part, i));
    return concatenate(builder, members);
  });
}

Value* blend(IRBuilder<>& builder, Value* mask, Value* whereSet, Value* otherwise) {
  Type* type = whereSet->getType();
  if (type->isAggregateType())
    return fromMembers(builder, type, [&](unsigned i) {
      Value* member = builder.CreateExtractValue(whereSet, i);
      return blend(builder, mask, member, builder.CreateExtractValue(otherwise, i));
    });
  Value* elements = repeatEach(builder, mask, elementCount(type) / elementCount(mask->getType()));
  return builder.CreateSelect(elements, whereSet, otherwise);
}

Value* extractLane(IRBuilder<>& builder, Value* wide, Type* itemType, Value* lane) {
  if (itemType->isAggregateType())
    return fromMembers(builder, itemType, [&](unsigned i) {
      return extractLane(builder, builder.CreateExtractValue(wide, i),
                         ExtractValueInst::getIndexedType(itemType, i), lane);
    });
  if (!itemType->isVectorTy()) return builder.CreateExtractElement(wide, lane);
  const unsigned count = elementCount(itemType);
  if (const auto* known = dyn_cast<ConstantInt>(lane))
    return slice(builder, wide, known->getZExtValue() * count, count);
  Value* item = PoisonValue::get(itemType);
  for (unsigned i = 0; i < count; ++i)
    item = builder.CreateInsertElement(
        item, builder.CreateExtractElement(wide, elementIndex(builder, lane, count, i)), i);
  return item;
}

Value* insertLane(IRBuilder<>& builder, Value* wide, Value* item, Value* lane) {
  Type* type = item->getType();
  if (type->isAggregateType())
    return fromMembers(builder, wide->getType(), [&](unsigned i) {
      Value* member = builder.CreateExtractValue(wide, i);
      return insertLane(builder, member, builder.CreateExtractValue(item, i), lane);
    });
  if (!type->isVectorTy()) return builder.CreateInsertElement(wide, item, lane);
  for (unsigned i = 0; i < elementCount(type); ++i) {
    Value* element = builder.CreateExtractElement(item, i);
    wide = builder.CreateInsertElement(wide, element,
                                       elementIndex(builder, lane, elementCount(type), i));
  }
  return wide;
}

Value* fromLanes(IRBuilder<>& builder, ArrayRef<Value*> items) {
  Type* type = items[0]->getType();
  if (type->isVectorTy()) return concatenate(builder, items);
  // Short chains of insertions, joined afterwards, do not wait for each other.
  constexpr unsigned chain = 4;
  if (items.size() > chain) {
    Value* low = fromLanes(builder, items.take_front(items.size() / 2));
    return concatenate(builder, {low, fromLanes(builder, items.drop_front(items.size() / 2))});
  }
  Value* wide = PoisonValue::get(wideType(type, items.size()));
  for (auto [lane, item] : enumerate(items))
    wide = insertLane(builder, wide, item, builder.getInt32(lane));
  return wide;
}

Value* laneBits(IRBuilder<>& builder, Value* mask) {
  return builder.CreateBitCast(mask, builder.getIntNTy(elementCount(mask->getType())));
}

Value* firstSetBit(IRBuilder<>& builder, Value* bits) {
  return countZeros(builder, Intrinsic::cttz, bits);
}

Value* lastSetBit(IRBuilder<>& builder, Value* bits) {
  const unsigned width = std::max(bits->getType()->getIntegerBitWidth(), 64U);
  return builder.CreateSub(builder.getInt64(width - 1), countZeros(builder, Intrinsic::ctlz, bits));
}

Value* anyLane(IRBuilder<>& builder, Value* mask) {
  return builder.CreateIsNotNull(foldedBits(builder, mask, Instruction::Or));
}

Value* allLanes(IRBuilder<>& builder, Value* mask) {
  Value* bits = foldedBits(builder, mask, Instruction::And);
  return builder.CreateICmpEQ(bits, Constant::getAllOnesValue(bits->getType()));
}

}  // namespace weft
