// Building vectors, arrays and structs, and taking them apart.
#include "compiler/spirv/operations.h"
#include "compiler/spirv/types.h"

namespace weft::spirv {

using enum spv::Op;
using llvm::Type;
using llvm::Value;

namespace {

Value* member(Builder& builder, Value* composite, uint32_t index) {
  memberType(composite->getType(), index);
  return composite->getType()->isVectorTy() ? builder.CreateExtractElement(composite, index)
                                            : builder.CreateExtractValue(composite, index);
}

Value* withMember(Builder& builder, Value* composite, Words path, Value* value) {
  if (path.empty()) return value;
  const uint32_t index = path.front();
  memberType(composite->getType(), index);
  if (path.size() > 1)
    value = withMember(builder, member(builder, composite, index), path.subspan(1), value);
  return composite->getType()->isVectorTy() ? builder.CreateInsertElement(composite, value, index)
                                            : builder.CreateInsertValue(composite, value, index);
}

Value* construct(const Operation& operation) {
  Builder& builder = operation.builder;
  memberCount(operation.resultType());
  Value* result = llvm::PoisonValue::get(operation.resultType());
  uint32_t next = 0;
  const auto append = [&](Value* value) {
    result = withMember(builder, result, Words(&next, 1), value);
    ++next;
  };
  for (Value* part : operation.valuesFrom(0)) {
    if (result->getType()->isVectorTy() && part->getType()->isVectorTy()) {
      for (uint32_t i = 0; i < memberCount(part->getType()); ++i) append(member(builder, part, i));
    } else {
      append(part);
    }
  }
  return result;
}

// LLVM wants both vectors to have one length.
Value* shuffle(const Operation& operation) {
  Builder& builder = operation.builder;
  std::array vectors = {operation.vector(0), operation.vector(1)};
  const uint32_t firstCount = memberCount(vectors[0]->getType());
  const uint32_t secondCount = memberCount(vectors[1]->getType());
  const uint32_t length = std::max(firstCount, secondCount);
  for (Value*& vector : vectors)
    if (const unsigned count = memberCount(vector->getType()); count < length)
      vector =
          builder.CreateShuffleVector(vector, llvm::createSequentialMask(0, count, length - count));
  llvm::SmallVector<int> sources;
  for (const uint32_t i : operation.from(2, 1)) {
    const bool isOpen = i >= firstCount + secondCount;
    sources.push_back(isOpen ? llvm::PoisonMaskElem
                             : i + (i < firstCount ? 0 : length - firstCount));
  }
  return builder.CreateShuffleVector(vectors[0], vectors[1], sources);
}

// To a type with the same members, which may be packed differently.
Value* copyLogical(Builder& builder, Value* value, Type* type) {
  if (value->getType() == type) return value;
  if (memberCount(type) > 1 << 16) reject("it has too many members");
  Value* result = llvm::PoisonValue::get(type);
  for (uint32_t i = 0; i < memberCount(type); ++i)
    result = withMember(builder, result, Words(&i, 1),
                        copyLogical(builder, member(builder, value, i), memberType(type, i)));
  return result;
}

}  // namespace

Value* lowerComposite(const Operation& operation) {
  Builder& builder = operation.builder;
  switch (operation.op) {
    case OpCompositeConstruct: return construct(operation);
    case OpCompositeExtract: {
      Value* value = operation.value(0);
      for (const uint32_t index : operation.from(1)) value = member(builder, value, index);
      return value;
    }
    case OpCompositeInsert:
      return withMember(builder, operation.value(1), operation.from(2), operation.value(0));
    case OpVectorShuffle: return shuffle(operation);
    case OpVectorExtractDynamic:
      return builder.CreateExtractElement(operation.vector(0), operation.value(1));
    case OpVectorInsertDynamic:
      return builder.CreateInsertElement(operation.vector(0), operation.value(1),
                                         operation.value(2));
    case OpCopyLogical: return copyLogical(builder, operation.value(0), operation.resultType());
    case OpCopyObject:
    case OpExpectKHR: return operation.value(0);
    default: return nullptr;
  }
}

}  // namespace weft::spirv
