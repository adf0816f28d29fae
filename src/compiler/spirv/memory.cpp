// Private variables, addresses, loads, stores and copies.
#include "compiler/ir/address_space.h"
#include "compiler/ir/rewriting.h"
#include "compiler/spirv/operations.h"
#include "compiler/spirv/types.h"

namespace weft::spirv {

using enum spv::Op;
using llvm::Type;
using llvm::Value;

namespace {

struct MemoryOperands {
  MemoryOperands() = default;
  MemoryOperands(const Operation& operation, size_t index) {
    const auto has = [&](spv::MemoryAccessMask bit) {
      return index < operation.operands.size() && (operation.at(index) & fmt::underlying(bit));
    };
    isVolatile = has(spv::MemoryAccessMask::Volatile);
    if (has(spv::MemoryAccessMask::Aligned)) alignment = checkedAlignment(operation.at(index + 1));
  }

  bool isVolatile = false;
  llvm::MaybeAlign alignment;
};

uint64_t bytesOf(const Operation& operation, Type* type) {
  if (!type->isSized()) reject("the type that it works on has no size");
  return operation.translation.output().getDataLayout().getTypeAllocSize(type);
}

// LLVM takes a value apart member by member.
void spendOnMembers(const Type* type, int& budget) {
  if (--budget < 0) reject("a value of more than 16,384 members needs OpCopyMemory");
  if (!type->isAggregateType()) return;
  for (uint64_t i = 0; i < memberCount(type); ++i)
    spendOnMembers(type->getContainedType(type->isStructTy() ? i : 0), budget);
}

Type* checkedAsValue(const Operation& operation, Type* type) {
  bytesOf(operation, type);
  int budget = 1 << 14;
  spendOnMembers(type, budget);
  return type;
}

// As from Clang, an array that is all constants is copied from memory.
Value* store(const Operation& operation, Value* value, Value* pointer, MemoryOperands access) {
  Builder& builder = operation.builder;
  Type* type = value->getType();
  auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  if (!constant || !type->isArrayTy()) {
    checkedAsValue(operation, type);
    return builder.CreateAlignedStore(value, pointer, access.alignment, access.isVolatile);
  }
  const uint64_t bytes = bytesOf(operation, type);
  const llvm::Align alignment = access.alignment.value_or(
      operation.translation.output().getDataLayout().getABITypeAlign(type));
  if (constant->isNullValue())
    return builder.CreateMemSet(pointer, builder.getInt8(0), bytes, alignment, access.isVolatile);
  auto* source = new llvm::GlobalVariable(operation.translation.output(), type, true,
                                          llvm::GlobalValue::PrivateLinkage, constant, "", nullptr,
                                          llvm::GlobalValue::NotThreadLocal, constantSpace);
  source->setAlignment(alignment);
  return builder.CreateMemCpy(pointer, alignment, source, alignment, bytes, access.isVolatile);
}

Value* variable(const Operation& operation) {
  Type* type = operation.translation.pointee(operation.type);
  bytesOf(operation, type);
  llvm::AllocaInst* result =
      addVariable(operation.builder, type, operation.translation.name(operation.result));
  result->setAlignment(
      std::max(result->getAlign(), operation.translation.alignment(operation.result).valueOrOne()));
  if (operation.operands.size() > 1) store(operation, operation.value(1), result, {});
  return result;
}

// A second set of memory operands is for the source.
Value* copy(const Operation& operation, Value* bytes, size_t firstOperand) {
  const MemoryOperands access(operation, firstOperand);
  const bool isForBoth = operation.operands.size() <= firstOperand + (access.alignment ? 2 : 1);
  return operation.builder.CreateMemCpy(
      operation.pointer(0), access.alignment, operation.pointer(1),
      isForBoth ? access.alignment : std::nullopt, bytes, access.isVolatile);
}

Value* address(const Operation& operation, bool hasElement, bool isInBounds) {
  Builder& builder = operation.builder;
  llvm::SmallVector<Value*> indices = operation.valuesFrom(1);
  if (!hasElement) indices.insert(indices.begin(), builder.getInt64(0));
  if (indices.empty()) reject("it has no element");
  Type* type = operation.pointee(0);
  bytesOf(operation, type);
  if (hasElement) checkedAsElement(operation, type);
  if (!llvm::all_of(indices, [](const Value* index) { return index->getType()->isIntegerTy(); }))
    reject("an index is not an integer");
  for (Value*& index : llvm::drop_begin(indices)) {
    const auto* known = type->isStructTy() ? llvm::dyn_cast<llvm::ConstantInt>(index) : nullptr;
    if (type->isStructTy() && !known) reject("the index of a struct's member is not constant");
    // LLVM packs its bits, where an address counts bytes.
    if (type->isVectorTy() && (type->isIntOrIntVectorTy(1) || hasOddWidth(type)))
      reject("it leads into a vector of Booleans, or of integers of an unusual width");
    const uint64_t place = known ? known->getZExtValue() : 0;
    if (known) index = builder.getInt32(place);
    type = memberType(type, place);
  }
  return builder.CreateGEP(
      operation.pointee(0), operation.pointer(0), indices, "",
      isInBounds ? llvm::GEPNoWrapFlags::inBounds() : llvm::GEPNoWrapFlags::none());
}

Value* distance(const Operation& operation) {
  Builder& builder = operation.builder;
  const auto addressOf = [&](size_t index) {
    return builder.CreatePtrToInt(operation.pointer(index), builder.getInt64Ty());
  };
  Value* first = addressOf(0);
  Value* bytes = builder.CreateSub(first, addressOf(1));
  Value* count =
      builder.CreateSDiv(bytes, builder.getInt64(bytesOf(operation, operation.pointee(0))));
  return builder.CreateTrunc(count, operation.resultType());
}

}  // namespace

Value* lowerMemoryAccess(const Operation& operation) {
  Builder& builder = operation.builder;
  const auto sizeOfPointee = [&] {
    return builder.getInt64(bytesOf(operation, operation.pointee(0)));
  };
  switch (operation.op) {
    case OpVariable: return variable(operation);
    case OpLoad: {
      const MemoryOperands access(operation, 1);
      return builder.CreateAlignedLoad(checkedAsValue(operation, operation.resultType()),
                                       operation.pointer(0), access.alignment, access.isVolatile);
    }
    case OpStore: return store(operation, operation.value(1), operation.pointer(0), {operation, 2});
    case OpCopyMemory: return copy(operation, sizeOfPointee(), 2);
    case OpCopyMemorySized:
      return copy(operation, builder.CreateZExt(operation.integers(2), builder.getInt64Ty()), 3);
    case OpAccessChain: return address(operation, false, false);
    case OpInBoundsAccessChain: return address(operation, false, true);
    case OpPtrAccessChain: return address(operation, true, false);
    case OpInBoundsPtrAccessChain: return address(operation, true, true);
    case OpPtrDiff: return distance(operation);
    case OpSizeOf: return builder.CreateTrunc(sizeOfPointee(), operation.resultType());
    default: return nullptr;
  }
}

}  // namespace weft::spirv
