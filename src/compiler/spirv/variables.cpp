#include "compiler/spirv/variables.h"

#include <llvm/IR/ReplaceConstant.h>

#include "compiler/ir/address_space.h"
#include "compiler/ir/opaque_types.h"
#include "compiler/spirv/builtin_call.h"

namespace weft::spirv {

using llvm::GlobalValue;
using llvm::Value;

namespace {

struct Query {
  enum Form { forEachDimension, size, word, mask };

  spv::BuiltIn variable;
  const char* function;
  Form form;
};

using enum spv::BuiltIn;

constexpr Query queries[] = {
    {GlobalInvocationId, "get_global_id", Query::forEachDimension},
    {GlobalSize, "get_global_size", Query::forEachDimension},
    {GlobalOffset, "get_global_offset", Query::forEachDimension},
    {LocalInvocationId, "get_local_id", Query::forEachDimension},
    {WorkgroupSize, "get_local_size", Query::forEachDimension},
    {EnqueuedWorkgroupSize, "get_enqueued_local_size", Query::forEachDimension},
    {WorkgroupId, "get_group_id", Query::forEachDimension},
    {NumWorkgroups, "get_num_groups", Query::forEachDimension},
    {GlobalLinearId, "get_global_linear_id", Query::size},
    {LocalInvocationIndex, "get_local_linear_id", Query::size},
    {WorkDim, "get_work_dim", Query::word},
    {SubgroupSize, "get_sub_group_size", Query::word},
    {SubgroupMaxSize, "get_max_sub_group_size", Query::word},
    {NumSubgroups, "get_num_sub_groups", Query::word},
    {NumEnqueuedSubgroups, "get_enqueued_num_sub_groups", Query::word},
    {SubgroupId, "get_sub_group_id", Query::word},
    {SubgroupLocalInvocationId, "get_sub_group_local_id", Query::word},
    {SubgroupEqMask, "get_sub_group_eq_mask", Query::mask},
    {SubgroupGeMask, "get_sub_group_ge_mask", Query::mask},
    {SubgroupGtMask, "get_sub_group_gt_mask", Query::mask},
    {SubgroupLeMask, "get_sub_group_le_mask", Query::mask},
    {SubgroupLtMask, "get_sub_group_lt_mask", Query::mask}};

Value* ask(const Operation& variable, const Query& query) {
  Builder& builder = variable.builder;
  BuiltinCall call(variable, query.function);
  if (query.form == Query::size) return call.returning(builder.getInt64Ty());
  if (query.form == Query::word) return call.returning(builder.getInt32Ty());
  if (query.form == Query::mask)
    return call.returning(llvm::FixedVectorType::get(builder.getInt32Ty(), 4));
  Value* all = llvm::PoisonValue::get(llvm::FixedVectorType::get(builder.getInt64Ty(), 3));
  for (unsigned i = 0; i < 3; ++i)
    all = builder.CreateInsertElement(
        all, BuiltinCall(call).add(builder.getInt32(i)).returning(builder.getInt64Ty()), i);
  return all;
}

Value* copyIn(llvm::Function& function, const Operation& operation, const Query& query) {
  Builder& builder = operation.builder;
  llvm::Type* type = operation.translation.pointee(operation.type);
  builder.SetInsertPoint(function.getEntryBlock().begin());
  builder.SetCurrentDebugLocation({});
  Value* copy = builder.CreateAddrSpaceCast(builder.CreateAlloca(type), operation.resultType());
  Value* answer = ask(operation, query);
  if (type != answer->getType()->getWithNewBitWidth(type->getScalarSizeInBits()))
    reject("its type does not suit {}", query.function);
  builder.CreateStore(builder.CreateZExtOrTrunc(answer, type), copy);
  return copy;
}

void fill(const Operation& operation, spv::BuiltIn kind) {
  auto& variable = operation.translation.valueAs<llvm::GlobalVariable>(operation.result, "global");
  const Query* query = findRow(queries, &Query::variable, kind);
  if (!query) reject("OpenCL has no built-in variable {}", fmt::underlying(kind));
  if (!variable.getValueType()->isIntOrIntVectorTy()) reject("its type is not an integer");
  llvm::convertUsersOfConstantsToInstructions({&variable});
  llvm::DenseMap<llvm::Function*, Value*> copies;
  while (!variable.use_empty()) {
    llvm::Use& use = *variable.use_begin();
    auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    if (!user) reject("a built-in variable is part of an initialiser");
    Value*& copy = copies[user->getFunction()];
    if (!copy) copy = copyIn(*user->getFunction(), operation, *query);
    use.set(copy);
  }
  variable.eraseFromParent();
}

}  // namespace

llvm::GlobalVariable* lowerGlobalVariable(const Operation& operation) {
  Translation& translation = operation.translation;
  llvm::Type* type = translation.pointee(operation.type);
  const unsigned space = operation.resultType()->getPointerAddressSpace();
  const bool isBuiltIn = operation.decoration(spv::Decoration::BuiltIn).has_value();
  const bool isReservation = space == localSpace && isOpaqueType(type, reserveIdTypeName);
  if (!type->isSized() || (type->isTargetExtTy() && !isReservation))
    reject("a variable cannot have this type");
  if (space == privateSpace && !isBuiltIn) reject("an input is not a built-in variable");

  llvm::Constant* initial = llvm::Constant::getNullValue(type);
  if (operation.operands.size() > 1)
    initial = &translation.valueAs<llvm::Constant>(operation.at(1), "a constant");
  if (initial->getType() != type) reject("its initialiser has the wrong type");
  if (space == localSpace) initial = llvm::UndefValue::get(type);
  const bool isConstant = space == constantSpace || operation.decoration(spv::Decoration::Constant);
  auto* variable =
      new llvm::GlobalVariable(translation.output(), type, isConstant, GlobalValue::InternalLinkage,
                               initial, "", nullptr, GlobalValue::NotThreadLocal, space);
  variable->setAlignment(translation.alignment(operation.result));
  if (!isBuiltIn) applyLinkage(*variable, operation);
  return variable;
}

void applyLinkage(GlobalValue& global, const Operation& operation) {
  const std::optional<Words> link = operation.decoration(spv::Decoration::LinkageAttributes);
  if (!link) {
    // The suffix keeps the name apart from those that are linked.
    global.setName(
        fmt::format("{}.{}", operation.translation.name(operation.result), operation.result));
    return;
  }
  const std::string_view name = Instruction::textIn(*link);
  if (name.starts_with("llvm.") || name.starts_with("__weft")) reject("{} is reserved", name);
  global.setName(name);
  if (global.getName() != llvm::StringRef(name)) reject("the name {} is linked twice", name);
  const auto kind = static_cast<spv::LinkageType>(link->back());
  // The linker would drop a link-once definition that only a later unit needs.
  global.setLinkage(kind == spv::LinkageType::LinkOnceODR ? GlobalValue::WeakODRLinkage
                                                          : GlobalValue::ExternalLinkage);
  if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
      variable && kind == spv::LinkageType::Import)
    variable->setInitializer(nullptr);
}

void fillBuiltInVariables(Translation& translation) {
  for (const Instruction& instruction : translation.input().instructions()) {
    if (instruction.op == spv::Op::OpFunction) return;
    if (instruction.op != spv::Op::OpVariable) continue;
    translation.setCurrent(&instruction);
    if (const auto kind = translation.decoration(instruction.result, spv::Decoration::BuiltIn))
      fill({instruction, translation}, static_cast<spv::BuiltIn>(kind->front()));
  }
}

}  // namespace weft::spirv
