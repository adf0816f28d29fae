#include "compiler/instrument/provenance.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/Utils/Local.h>

#include "compiler/ir/address_space.h"
#include "compiler/ir/item_parameters.h"
#include "compiler/ir/variable_size.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral ownPrefix = "own.";

bool isBuffer(const ArgumentInfo& argument) {
  return is_contained(
      {ArgumentKind::globalPointer, ArgumentKind::constantPointer, ArgumentKind::localPointer},
      argument.kind);
}

// Such as "tile" for "own.blur.tile" or "own.tile.17".
StringRef sourceNameOf(const GlobalVariable& variable) {
  StringRef name = variable.getName();
  while (name.contains('.') && all_of(name.rsplit('.').second, isDigit))
    name = name.rsplit('.').first;
  return name.substr(name.rfind('.') + 1);
}

Value* read(IRBuilder<>& builder, Value* record, size_t offset, Type* type) {
  LoadInst* load = builder.CreateLoad(type, builder.CreatePtrAdd(record, builder.getInt64(offset)));
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load->getContext(), {}));
  return load;
}

Origin choose(IRBuilder<>& builder, Value* condition, const Origin& whereSet, Origin otherwise) {
  for (size_t field = 0; field < Origin::fieldCount; ++field)
    otherwise[field] = builder.CreateSelect(condition, whereSet[field], otherwise[field]);
  return otherwise;
}

}  // namespace

Provenance::Provenance(Function& kernel, const KernelInfo& info, CheckCalls& calls)
    : kernel_(kernel), info_(info), calls_(calls) {
  for (auto [index, argument] : enumerate(info.arguments))
    if (argument.kind == ArgumentKind::localPointer) escaped_.push_back(kernel.getArg(index));
  for (GlobalVariable& variable : kernel.getParent()->globals())
    if (!isDriversOwn(&variable)) escaped_.push_back(&variable);
  for (Instruction& instruction : kernel.getEntryBlock())
    if (isa<AllocaInst>(instruction) && mayEscape(instruction)) escaped_.push_back(&instruction);
}

bool Provenance::isDriversOwn(const Value* pointer) const {
  const Value* object = getUnderlyingObject(pointer, 0);
  if (const auto* parameter = dyn_cast<Argument>(object))
    return parameter->getArgNo() >= info_.arguments.size() ||
           !isBuffer(info_.arguments[parameter->getArgNo()]);
  if (const auto* load = dyn_cast<LoadInst>(object))
    return load->hasMetadata(LLVMContext::MD_invariant_load);
  return isa<GlobalVariable>(object) && !object->getName().starts_with(ownPrefix);
}

Origin Provenance::of(Value* pointer) {
  if (const auto known = origins_.find(pointer); known != origins_.end()) return known->second;
  const Origin origin = find(pointer);
  return origins_[pointer] = origin;
}

Origin Provenance::find(Value* pointer) {
  const DataLayout& layout = kernel_.getDataLayout();
  if (isDriversOwn(pointer)) return unknown();
  if (auto* parameter = dyn_cast<Argument>(pointer)) return ofArgument(*parameter);
  if (auto* variable = dyn_cast<GlobalVariable>(pointer))
    return ofVariable(sourceNameOf(*variable), variable->getAddressSpace(), bytesOf(*variable),
                      !variable->isConstant());
  if (auto* variable = dyn_cast<AllocaInst>(pointer))
    return ofVariable(nameOf(*variable), privateSpace, *variable->getAllocationSize(layout), true);
  if (auto* step = dyn_cast<GEPOperator>(pointer)) return ofStep(*step);
  if (isa<AddrSpaceCastOperator, FreezeInst>(pointer))
    return of(cast<User>(pointer)->getOperand(0));
  if (auto* mark = dyn_cast<CallInst>(pointer); mark && mark->getReturnedArgOperand())
    return of(mark->getReturnedArgOperand());
  if (auto* phi = dyn_cast<PHINode>(pointer)) return ofPhi(*phi);
  if (auto* choice = dyn_cast<SelectInst>(pointer)) {
    const Origin whereSet = of(choice->getTrueValue());
    const Origin otherwise = of(choice->getFalseValue());
    IRBuilder<> builder(choice);
    return choose(builder, choice->getCondition(), whereSet, otherwise);
  }
  if (auto* made = dyn_cast<Instruction>(pointer)) return byAddress(*made);
  return ofVariable("NULL", globalSpace, 0, true);
}

// Clang numbers the copy of an argument that is passed by value.
StringRef Provenance::nameOf(const AllocaInst& variable) const {
  const StringRef name = variable.getName().split('.').first;
  for (const ArgumentInfo& argument : info_.arguments)
    if (argument.kind == ArgumentKind::value && name == argument.name + "1") return argument.name;
  return name;
}

Origin Provenance::ofVariable(StringRef name, unsigned space, uint64_t bytes, bool isWritable) {
  IRBuilder<> builder(kernel_.getContext());
  // MemoryKind counts as the address spaces do.
  return {calls_.text(name),
          builder.getInt64(space),
          builder.getInt64(0),
          builder.getInt64(0),
          builder.getInt64(0),
          builder.getInt64(bytes),
          builder.getInt64(isWritable ? bytes : 0),
          builder.getInt64(space == localSpace ? 0 : bytes),
          builder.getInt64(0)};
}

Origin Provenance::unknown() {
  Origin origin = ofVariable("", globalSpace, unknownExtent.bytes, true);
  origin[Origin::start] = ConstantInt::get(origin[Origin::start]->getType(), unknownExtent.start);
  return origin;
}

Origin Provenance::ofArgument(Argument& parameter) {
  const unsigned index = parameter.getArgNo();
  const std::string& name = info_.arguments[index].name;
  Origin origin = ofVariable(name.empty() ? fmt::format("argument {}", index) : name,
                             parameter.getType()->getPointerAddressSpace(), 0, false);
  IRBuilder<> builder(&kernel_.getEntryBlock().front());
  Value* extents = read(builder, itemParameter(kernel_, launchParameter), offsetof(Launch, extents),
                        builder.getPtrTy());
  const auto field = [&](size_t offset) {
    return read(builder, extents, index * sizeof(ArgumentExtent) + offset, builder.getInt64Ty());
  };
  origin[Origin::base] = builder.CreatePtrToInt(&parameter, builder.getInt64Ty());
  origin[Origin::start] = field(offsetof(ArgumentExtent, start));
  origin[Origin::bytes] = field(offsetof(ArgumentExtent, bytes));
  origin[Origin::writableBytes] = field(offsetof(ArgumentExtent, writableBytes));
  if (parameter.getType()->getPointerAddressSpace() == localSpace) return origin;
  origin[Origin::writtenBytes] = field(offsetof(ArgumentExtent, writtenBytes));
  origin[Origin::isWriteOnly] = field(offsetof(ArgumentExtent, isWriteOnly));
  return origin;
}

// The sums promise nothing, since they may well overflow.
Origin Provenance::ofStep(GEPOperator& step) {
  Origin origin = of(step.getPointerOperand());
  auto* instruction = dyn_cast<Instruction>(&step);
  IRBuilder<> builder(instruction ? instruction : &kernel_.getEntryBlock().front());
  Value* distance = emitGEPOffset(&builder, kernel_.getDataLayout(), &step, /*NoAssumptions=*/true);
  origin[Origin::offset] = builder.CreateAdd(origin[Origin::offset], distance);
  return origin;
}

Origin Provenance::ofPhi(PHINode& phi) {
  IRBuilder<> builder(&phi);
  Origin merged = unknown();
  for (Value*& field : merged.fields)
    field = builder.CreatePHI(field->getType(), phi.getNumIncomingValues());
  origins_[&phi] = merged;
  for (auto [value, block] : zip(phi.incoming_values(), phi.blocks()))
    for (auto [field, incoming] : zip(merged.fields, of(value).fields))
      cast<PHINode>(field)->addIncoming(incoming, block);
  return merged;
}

Origin Provenance::inGlobalMemory(IRBuilder<>& builder, Value* address) {
  Value* range = calls_.lookUp(builder, address);
  const auto field = [&](size_t offset) {
    return read(builder, range, offset, builder.getInt64Ty());
  };
  Origin origin = unknown();
  origin[Origin::name] = read(builder, range, offsetof(MemoryRange, name), builder.getPtrTy());
  origin[Origin::base] = address;
  origin[Origin::start] = builder.CreateSub(address, field(offsetof(MemoryRange, begin)));
  origin[Origin::bytes] = field(offsetof(MemoryRange, bytes));
  origin[Origin::writableBytes] = field(offsetof(MemoryRange, writableBytes));
  origin[Origin::writtenBytes] = builder.getInt64(0);
  return origin;
}

// A pointer from memory or from an integer belongs to whatever it points into, or just past. In
// checked mode there are gaps between the variables in scratch.
Origin Provenance::byAddress(Instruction& pointer) {
  IRBuilder<> builder(pointer.getNextNode());
  Value* address = builder.CreatePtrToInt(&pointer, builder.getInt64Ty());
  Origin origin = inGlobalMemory(builder, address);
  const unsigned space = pointer.getType()->getPointerAddressSpace();
  for (Value* object : escaped_) {
    if (space != genericSpace && space != object->getType()->getPointerAddressSpace()) continue;
    Origin candidate = of(object);
    candidate[Origin::offset] =
        builder.CreateSub(address, builder.CreatePtrToInt(object, builder.getInt64Ty()));
    // Constants may lie side by side, so the end of one does not count.
    const bool isConstant = object->getType()->getPointerAddressSpace() == constantSpace;
    Value* fits = builder.CreateICmp(isConstant ? CmpInst::ICMP_ULT : CmpInst::ICMP_ULE,
                                     candidate[Origin::offset], candidate[Origin::bytes]);
    origin = choose(builder, fits, candidate, origin);
  }
  return origin;
}

}  // namespace weft
