#include "compiler/instrument/private_flags.h"

namespace weft {

using namespace llvm;

namespace {

// Each work-item has to set the flags, and they count towards its private memory.
constexpr uint64_t mostBytes = 16 << 10;
constexpr uint8_t unwritten = 0xff;

uint64_t bytesOf(const AllocaInst& variable) {
  return *variable.getAllocationSize(variable.getDataLayout());
}

Value* bytesIf(IRBuilder<>& builder, Value* isAllowed, const Access& access) {
  return builder.CreateSelect(isAllowed, access.bytes,
                              Constant::getNullValue(access.bytes->getType()));
}

// Whether each access through `pointer` is known to be one.
bool isOnlyAccessed(const Value& pointer) {
  return all_of(pointer.uses(), [](const Use& use) {
    const auto* user = cast<Instruction>(use.getUser());
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(user)) return isOnlyAccessed(*user);
    if (isa<StoreInst>(user)) return use.getOperandNo() == StoreInst::getPointerOperandIndex();
    return isa<LoadInst, MemIntrinsic>(user) || user->isLifetimeStartOrEnd();
  });
}

}  // namespace

Type* flagsTypeOf(Type* type, const DataLayout& layout) {
  return type->getWithNewType(
      Type::getIntNTy(type->getContext(), layout.getTypeSizeInBits(type->getScalarType())));
}

PrivateFlags::PrivateFlags(Function& kernel) {
  for (Instruction& instruction : kernel.getEntryBlock())
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction);
        variable && bytesOf(*variable) <= mostBytes && isOnlyAccessed(*variable))
      widest_[variable] = 1;
  for (Instruction& instruction : instructions(kernel))
    for (const Access& access : accessesOf(instruction)) {
      const auto known = widest_.find(getUnderlyingObject(access.pointer, 0));
      const auto* bytes = dyn_cast<ConstantInt>(access.bytes);
      if (known != widest_.end() && bytes && !isa<MemIntrinsic>(instruction))
        known->second = std::max(known->second, bytes->getZExtValue());
    }
}

AllocaInst* PrivateFlags::variableOf(const Access& access) const {
  Value* object = getUnderlyingObject(access.pointer, 0);
  return widest_.contains(object) ? cast<AllocaInst>(object) : nullptr;
}

// With room at the end, to which the accesses that are refused go.
AllocaInst* PrivateFlags::addFlags(AllocaInst& variable) const {
  IRBuilder<> builder(variable.getNextNode());
  const uint64_t bytes = bytesOf(variable);
  const uint64_t room = PowerOf2Ceil(widest_.lookup(&variable));
  AllocaInst* flags =
      builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), alignTo(bytes, room) + room));
  flags->setAlignment(std::max(variable.getAlign(), Align(std::min<uint64_t>(room, 128))));
  const auto clear = [&] {
    builder.CreateMemSet(flags, builder.getInt8(unwritten), bytes, flags->getAlign());
  };
  clear();
  for (User* user : variable.users())
    if (auto* call = dyn_cast<IntrinsicInst>(user);
        call && call->getIntrinsicID() == Intrinsic::lifetime_start) {
      builder.SetInsertPoint(call);
      clear();
    }
  return flags;
}

Value* PrivateFlags::flagsAt(IRBuilder<>& builder, const Access& access, Value* offset,
                             Value* isAllowed) {
  AllocaInst* variable = variableOf(access);
  AllocaInst*& flags = flags_[variable];
  if (!flags) flags = addFlags(*variable);
  const uint64_t room = alignTo(bytesOf(*variable), PowerOf2Ceil(widest_.lookup(variable)));
  return builder.CreatePtrAdd(flags,
                              builder.CreateSelect(isAllowed, offset, builder.getInt64(room)));
}

Value* PrivateFlags::read(IRBuilder<>& builder, const Access& access, Value* offset,
                          Value* isAllowed, Type* type) {
  // Padding is seldom written, so a copy is only judged if it is as short as a number.
  if (!type) {
    const auto* bytes = dyn_cast<ConstantInt>(access.bytes);
    if (!bytes || bytes->isZero() || bytes->getZExtValue() > widest_.lookup(variableOf(access)) ||
        !is_contained({1U, 2U, 4U, 8U}, bytes->getZExtValue()))
      return builder.getFalse();
    type = builder.getIntNTy(8 * bytes->getZExtValue());
  }
  Type* integers = flagsTypeOf(type, access.instruction->getDataLayout());
  Value* flags = builder.CreateAlignedLoad(integers, flagsAt(builder, access, offset, isAllowed),
                                           access.alignment);
  return builder.CreateICmpEQ(
      builder.CreateSelect(isAllowed, flags, Constant::getNullValue(integers)),
      Constant::getAllOnesValue(integers));
}

void PrivateFlags::write(IRBuilder<>& builder, const Access& access, Value* offset,
                         Value* isAllowed, Type* type, Value* isUnwritten) {
  Value* flags = flagsAt(builder, access, offset, isAllowed);
  if (type)
    builder.CreateAlignedStore(
        builder.CreateSExt(isUnwritten, flagsTypeOf(type, access.instruction->getDataLayout())),
        flags, access.alignment);
  else
    builder.CreateMemSet(flags, builder.CreateSExt(isUnwritten, builder.getInt8Ty()),
                         bytesIf(builder, isAllowed, access), Align());
}

void PrivateFlags::copy(IRBuilder<>& builder, const Access& to, Value* toOffset, const Access& from,
                        Value* fromOffset, Value* isAllowed) {
  Value* target = flagsAt(builder, to, toOffset, isAllowed);
  Value* source = flagsAt(builder, from, fromOffset, isAllowed);
  builder.CreateMemMove(target, Align(), source, Align(), bytesIf(builder, isAllowed, to));
}

}  // namespace weft
