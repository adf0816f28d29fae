#include "compiler/spirv/translation.h"

#include <llvm/Demangle/Demangle.h>

#include "compiler/ir/address_space.h"
#include "compiler/ir/annotations.h"

namespace weft::spirv {

using enum spv::Op;

namespace {

bool isBuiltin(const llvm::GlobalValue& global) {
  const auto* function = llvm::dyn_cast<llvm::Function>(&global);
  return function && function->hasFnAttribute(builtinAttribute);
}

}  // namespace

Translation::Translation(const Module& input, llvm::Module& output)
    : input_(input),
      output_(output),
      hostLayout_(output.getDataLayoutStr() + "-i128:128"),
      builder_(output.getContext()),
      library_(output.getContext()) {
  for (const Instruction& instruction : input.instructions()) note(instruction);
}

void Translation::note(const Instruction& instruction) {
  if (instruction.result) definitions_[instruction.result] = &instruction;
  if (instruction.op == OpName) names_[instruction.at(0)] = instruction.text(1);
  if (instruction.op == OpDecorate || instruction.op == OpDecorateId)
    decorations_[instruction.at(0)].push_back(instruction.from(1));
  if (instruction.op != OpGroupDecorate) return;
  const auto group = decorations_.lookup(instruction.at(0));
  for (const Id target : instruction.from(1)) decorations_[target].append(group);
}

const Instruction& Translation::definition(Id id) const {
  const Instruction* found = definitions_.lookup(id);
  if (!found) reject("%{} is not defined", id);
  return *found;
}

llvm::SmallVector<Words, 1> Translation::decorations(Id id, spv::Decoration kind) const {
  llvm::SmallVector<Words, 1> found;
  if (const auto all = decorations_.find(id); all != decorations_.end())
    for (const Words words : all->second)
      if (static_cast<spv::Decoration>(words[0]) == kind) found.push_back(words.subspan(1));
  return found;
}

std::optional<Words> Translation::decoration(Id id, spv::Decoration kind) const {
  const auto found = decorations(id, kind);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

llvm::MaybeAlign Translation::alignment(Id id) {
  if (const std::optional<Words> constant = decoration(id, spv::Decoration::AlignmentId))
    return checkedAlignment(integer(constant->front()));
  const std::optional<Words> bytes = decoration(id, spv::Decoration::Alignment);
  return bytes ? checkedAlignment(bytes->front()) : llvm::MaybeAlign();
}

llvm::Type* Translation::type(Id id) const {
  llvm::Type* found = types_.lookup(id);
  if (!found) reject("%{} is not a type", id);
  return found;
}

llvm::Type* Translation::pointee(Id pointerType) const {
  const Instruction& pointer = definition(pointerType);
  if (pointer.op != OpTypePointer) reject("%{} is not a pointer type", pointerType);
  return type(pointer.at(1));
}

llvm::Function& Translation::function(Id id) {
  const Instruction& start = definition(id);
  if (start.op != OpFunction) reject("%{} is not a function", id);
  auto* signature = llvm::dyn_cast<llvm::FunctionType>(type(start.at(1)));
  if (!signature) reject("%{} is not the type of a function", start.at(1));
  llvm::Function*& function = functions_[id];
  if (!function)
    function = llvm::Function::Create(signature, llvm::Function::InternalLinkage, "", output_);
  return *function;
}

llvm::Value* Translation::value(Id id) {
  llvm::Value* found = values_.lookup(id);
  if (!found || found->getType()->isVoidTy()) reject("%{} is not a value here", id);
  if (!llvm::isa<llvm::ConstantInt>(found) || definition(id).op != OpConstantSampler) return found;
  // LLVM has no constant of this type, so each use makes the sampler from its bits, as Clang does.
  if (!builder_.GetInsertBlock()) reject("the sampler %{} is used outside a function", id);
  return callBuiltin("__translate_sampler_initializer",
                     llvm::FunctionType::get(type(definition(id).type), found->getType(), false),
                     found);
}

uint64_t Translation::integer(Id id) {
  return valueAs<llvm::ConstantInt>(id, "a constant integer").getLimitedValue();
}

void Translation::checkTypeOfBuiltin(llvm::StringRef name, const llvm::FunctionType& type) {
  if (library_.contradicts(name, type))
    reject("its types are not those of the built-in {}", llvm::demangle(name));
}

llvm::CallInst* Translation::callBuiltin(llvm::StringRef name, llvm::FunctionType* type,
                                         llvm::ArrayRef<llvm::Value*> arguments) {
  // An instruction means the built-in, even where the module exports a function of that name.
  if (llvm::GlobalValue* own = output_.getNamedValue(name); own && !isBuiltin(*own)) {
    own->setLinkage(llvm::GlobalValue::InternalLinkage);
    own->setName(name + ".own");
  }
  if (!output_.getNamedValue(name)) checkTypeOfBuiltin(name, *type);
  auto* callee =
      llvm::dyn_cast<llvm::Function>(output_.getOrInsertFunction(name, type).getCallee());
  if (!callee || callee->getFunctionType() != type)
    reject("the built-in {} is used with two different types", name.str());
  callee->addFnAttr(builtinAttribute);
  callee->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  callee->setConvergent();
  llvm::CallInst* call = builder_.CreateCall(callee, arguments);
  call->setCallingConv(callee->getCallingConv());
  return call;
}

llvm::Value* Operation::value(size_t index, const llvm::Type* expected) const {
  llvm::Value* found = value(index);
  if (found->getType() != expected) reject("%{} has the wrong type", at(index));
  return found;
}

llvm::Value* Operation::value(size_t index, bool (llvm::Type::*isKind)() const,
                              const char* kind) const {
  llvm::Value* found = value(index);
  if (!(found->getType()->*isKind)()) reject("%{} is not {}", at(index), kind);
  return found;
}

llvm::Type* Operation::resultType() const {
  llvm::Type* found = type ? translation.type(type) : builder.getVoidTy();
  if (!found->isVoidTy() && !found->isSized()) reject("its type has no size");
  return found;
}

llvm::SmallVector<llvm::Value*> Operation::valuesFrom(size_t index) const {
  llvm::SmallVector<llvm::Value*> values;
  for (const Id id : from(index)) values.push_back(translation.value(id));
  return values;
}

llvm::Value* Operation::word(size_t index) const {
  llvm::Value* found = value(index);
  if (!found->getType()->isIntegerTy()) reject("%{} is not an integer", at(index));
  return builder.CreateZExtOrTrunc(found, builder.getInt32Ty());
}

llvm::Value* Operation::genericPointer(size_t index) const {
  llvm::Value* found = pointer(index);
  // The cast of a null pointer need not be null, by LLVM's rules.
  if (llvm::isa<llvm::ConstantPointerNull>(found))
    return llvm::Constant::getNullValue(builder.getPtrTy(genericSpace));
  return builder.CreateAddrSpaceCast(found, builder.getPtrTy(genericSpace));
}

llvm::Type* Operation::pointee(size_t index) const {
  return translation.pointee(translation.definition(at(index)).type);
}

llvm::Align checkedAlignment(uint64_t bytes) {
  if (!llvm::isPowerOf2_64(bytes)) reject("an alignment of {} is not a power of two", bytes);
  return llvm::Align(bytes);
}

}  // namespace weft::spirv
