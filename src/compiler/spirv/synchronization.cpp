// Atomics, barriers and fences. Memory is coherent, so the scope of an atomic changes nothing.
#include "compiler/spirv/builtin_call.h"
#include "compiler/spirv/operations.h"
#include "compiler/spirv/types.h"

namespace weft::spirv {

using enum spv::Op;
using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;
using llvm::Value;

namespace {

struct Update {
  spv::Op op;
  AtomicRMWInst::BinOp kind;
  bool isByOne = false;
};

constexpr Update updates[] = {{OpAtomicExchange, AtomicRMWInst::Xchg},
                              {OpAtomicIIncrement, AtomicRMWInst::Add, true},
                              {OpAtomicIDecrement, AtomicRMWInst::Sub, true},
                              {OpAtomicIAdd, AtomicRMWInst::Add},
                              {OpAtomicISub, AtomicRMWInst::Sub},
                              {OpAtomicSMin, AtomicRMWInst::Min},
                              {OpAtomicUMin, AtomicRMWInst::UMin},
                              {OpAtomicSMax, AtomicRMWInst::Max},
                              {OpAtomicUMax, AtomicRMWInst::UMax},
                              {OpAtomicAnd, AtomicRMWInst::And},
                              {OpAtomicOr, AtomicRMWInst::Or},
                              {OpAtomicXor, AtomicRMWInst::Xor},
                              {OpAtomicFAddEXT, AtomicRMWInst::FAdd},
                              {OpAtomicFMinEXT, AtomicRMWInst::FMin},
                              {OpAtomicFMaxEXT, AtomicRMWInst::FMax}};

// Semantics that are not constant get the strongest order.
AtomicOrdering orderAt(const Operation& operation, size_t index) {
  using enum spv::MemorySemanticsMask;
  const auto* semantics = llvm::dyn_cast<llvm::ConstantInt>(operation.value(index));
  const auto has = [&](auto bit) { return semantics->getZExtValue() & fmt::underlying(bit); };
  if (!semantics || has(SequentiallyConsistent)) return AtomicOrdering::SequentiallyConsistent;
  if (has(AcquireRelease)) return AtomicOrdering::AcquireRelease;
  if (has(Acquire)) return AtomicOrdering::Acquire;
  return has(Release) ? AtomicOrdering::Release : AtomicOrdering::Monotonic;
}

// The order, unless it has a half that the access cannot have.
AtomicOrdering orderOrStrongest(const Operation& operation, AtomicOrdering possible) {
  const AtomicOrdering order = orderAt(operation, 2);
  return order == AtomicOrdering::Monotonic || order == possible
             ? order
             : AtomicOrdering::SequentiallyConsistent;
}

// The compiler expects a floating-point value to move as the integer with its bits.
llvm::Type* bitsType(const Operation& operation, const llvm::Type* type) {
  if (type->isVectorTy() || type->getScalarSizeInBits() < 8 || hasOddWidth(type))
    reject("it needs a number of 8, 16, 32 or 64 bits");
  return operation.builder.getIntNTy(type->getScalarSizeInBits());
}

Value* bitsOf(const Operation& operation, Value* value) {
  return operation.builder.CreateBitCast(value, bitsType(operation, value->getType()));
}

Value* load(const Operation& operation) {
  llvm::LoadInst* access = operation.builder.CreateLoad(bitsType(operation, operation.resultType()),
                                                        operation.pointer(0));
  access->setAtomic(orderOrStrongest(operation, AtomicOrdering::Acquire));
  return operation.builder.CreateBitCast(access, operation.resultType());
}

Value* store(const Operation& operation, Value* value) {
  llvm::StoreInst* access =
      operation.builder.CreateStore(bitsOf(operation, value), operation.pointer(0));
  access->setAtomic(orderOrStrongest(operation, AtomicOrdering::Release));
  return access;
}

// Programs build locks from exchanges, whatever order they give them.
Value* update(const Operation& operation, AtomicRMWInst::BinOp kind, Value* value) {
  bitsType(operation, value->getType());
  const bool exchanges = kind == AtomicRMWInst::Xchg;
  Value* before = operation.builder.CreateAtomicRMW(
      kind, operation.pointer(0), exchanges ? bitsOf(operation, value) : value, std::nullopt,
      exchanges ? AtomicOrdering::SequentiallyConsistent : orderAt(operation, 2));
  return operation.builder.CreateBitCast(before, value->getType());
}

Value* compareExchange(const Operation& operation) {
  constexpr AtomicOrdering order = AtomicOrdering::SequentiallyConsistent;
  const llvm::Type* type = bitsType(operation, operation.resultType());
  Value* pair =
      operation.builder.CreateAtomicCmpXchg(operation.pointer(0), operation.value(5, type),
                                            operation.value(4, type), std::nullopt, order, order);
  return operation.builder.CreateExtractValue(pair, 0);
}

// A memory_scope of OpenCL C counts from the narrowest, where SPIR-V counts from the widest.
Value* scopeAt(const Operation& operation, size_t index) {
  constexpr unsigned scopes[] = {3, 2, 1, 4, 0};
  const auto* scope = llvm::dyn_cast<llvm::ConstantInt>(operation.value(index));
  const uint64_t place = scope ? scope->getZExtValue() : 0;
  return operation.builder.getInt32(scopes[place < std::size(scopes) ? place : 0]);
}

// The bits for local, global and image memory, as cl_mem_fence_flags.
Value* fenceFlagsAt(const Operation& operation, size_t index) {
  const auto* semantics = llvm::dyn_cast<llvm::ConstantInt>(operation.value(index));
  using enum spv::MemorySemanticsMask;
  unsigned flags = 0;
  for (const auto [place, memory] :
       llvm::enumerate(std::array{WorkgroupMemory, CrossWorkgroupMemory, ImageMemory}))
    if (!semantics || semantics->getZExtValue() & fmt::underlying(memory)) flags |= 1 << place;
  return operation.builder.getInt32(flags);
}

Value* fence(const Operation& operation) {
  const auto order = static_cast<unsigned>(llvm::toCABI(orderAt(operation, 1)));
  return BuiltinCall(operation, "atomic_work_item_fence")
      .add(fenceFlagsAt(operation, 1))
      .addEnumerator(operation.builder.getInt32(order), "memory_order")
      .addEnumerator(scopeAt(operation, 0), "memory_scope")
      .finish();
}

Value* barrier(const Operation& operation) {
  return BuiltinCall(operation, groupNameAt(operation, 0) + "_barrier")
      .add(fenceFlagsAt(operation, 2))
      .addEnumerator(scopeAt(operation, 1), "memory_scope")
      .finish();
}

}  // namespace

Value* lowerSynchronization(const Operation& operation) {
  Builder& builder = operation.builder;
  if (const Update* row = findRow(updates, &Update::op, operation.op))
    return update(operation, row->kind,
                  row->isByOne
                      ? llvm::ConstantInt::get(bitsType(operation, operation.resultType()), 1)
                      : operation.value(3));
  switch (operation.op) {
    case OpAtomicLoad: return load(operation);
    case OpAtomicStore: return store(operation, operation.value(3));
    case OpAtomicCompareExchange:
    case OpAtomicCompareExchangeWeak: return compareExchange(operation);
    case OpAtomicFlagTestAndSet:
      return builder.CreateIsNotNull(update(operation, AtomicRMWInst::Xchg, builder.getInt32(1)));
    case OpAtomicFlagClear: return store(operation, builder.getInt32(0));
    case OpMemoryBarrier: return fence(operation);
    case OpControlBarrier: return barrier(operation);
    default: return nullptr;
  }
}

}  // namespace weft::spirv
