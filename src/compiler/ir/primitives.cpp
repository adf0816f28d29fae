#include "compiler/ir/primitives.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "support/error.h"

namespace weft {

using namespace llvm;

namespace {

struct Row {
  StringRef name;  // One that ends in '_' is the start of several.
  Primitive primitive;
};

constexpr StringRef commonPrefix = "__weft_";

// The first row that matches counts.
constexpr Row table[] = {
    {"__weft_barrier", Primitive::barrier},
    {"__weft_all_lanes", Primitive::allLanes},
    {"__weft_each_rsqrt", Primitive::rsqrtEstimate},
    {"__weft_each_dot_", Primitive::dotProduct},
    {"__weft_each_", Primitive::vectorMath},
    {"__weft_serial", Primitive::serial},
    {"__weft_barrier_and_reduce", Primitive::groupReduce},
    {"__weft_barrier_and_scan_inclusive", Primitive::groupScanInclusive},
    {"__weft_barrier_and_scan_exclusive", Primitive::groupScanExclusive},
    {"__weft_sub_group_barrier", Primitive::subGroupBarrier},
    {"__weft_sub_group_yield", Primitive::yield},
    {"__weft_sub_group_ballot", Primitive::ballot},
    {"__weft_sub_group_broadcast", Primitive::broadcast},
    {"__weft_sub_group_shuffle", Primitive::shuffle},
    {"__weft_sub_group_reduce", Primitive::reduce},
    {"__weft_sub_group_scan_inclusive", Primitive::scanInclusive},
    {"__weft_sub_group_scan_exclusive", Primitive::scanExclusive},
    {"__weft_sub_group_clustered_reduce", Primitive::clusteredReduce},
    {"__weft_is_local", Primitive::isLocal},
    {"__weft_is_private", Primitive::isPrivate},
    {"__weft_mark_", Primitive::checkMark},
    {"__weft_host_printf", Primitive::printf},
    {"__weft_host_pipe_", Primitive::pipe},
    {"__weft_host_check_look_up", Primitive::checkLookUp},
    {"__weft_host_check_report_", Primitive::checkReport},
    {"__weft_host_check_note_", Primitive::checkNote},
    {"__weft_host_debug_point", Primitive::debugPoint},
    {"__weft_host_", Primitive::deviceQueue},
};

}  // namespace

Primitive primitiveNamed(StringRef name) {
  if (!name.starts_with(commonPrefix)) return Primitive::none;
  const StringRef stem = name.split('.').first;
  for (const Row& row : table)
    if (row.name.back() == '_' ? stem.starts_with(row.name) : stem == row.name)
      return row.primitive;
  return Primitive::none;
}

// Most callees are intrinsics, which a flag tells without a search for the name.
Primitive primitiveOf(const Function& function) {
  return function.isIntrinsic() ? Primitive::none : primitiveNamed(function.getName());
}

bool declaresPrimitive(const Module& module, Primitive family) {
  return any_of(module, [&](const Function& function) { return isPrimitive(function, family); });
}

StringRef nameOf(Primitive primitive) {
  const Row* row = std::ranges::find(table, primitive, &Row::primitive);
  require(row != std::end(table), CL_OUT_OF_RESOURCES, "a family of primitives has no name");
  return row->name;
}

StringRef memberNameOf(const Function& primitive) {
  return primitive.getName().split('.').first.drop_front(nameOf(primitiveOf(primitive)).size());
}

FoldOperator foldOperatorOf(const Function& fold) {
  using enum FoldOperator;
  const auto [type, name] = fold.getName().split('.').second.split('.');
  const bool isUnsigned = type.starts_with("u");
  const auto found = StringSwitch<std::optional<FoldOperator>>(name)
                         .Case("add", add)
                         .Case("mul", multiply)
                         .Case("min", isUnsigned ? unsignedMin : min)
                         .Case("max", isUnsigned ? unsignedMax : max)
                         .Case("and", bitAnd)
                         .Case("or", bitOr)
                         .Case("xor", bitXor)
                         .Default(std::nullopt);
  if (!found) fail(CL_BUILD_PROGRAM_FAILURE, "{} names no known operator", fold.getName().str());
  return *found;
}

bool hasUniformResult(const CallInst& call) {
  return callsPrimitive(call, Primitive::ballot | Primitive::broadcast | Primitive::reduce);
}

Function* widenedCallee(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call || call->getCalledFunction()->isDeclaration() ||
      callsPrimitive(*call, Primitive::serial))
    return nullptr;
  return call->getCalledFunction();
}

Function& elementWiseAt(Function& primitive, unsigned count) {
  const auto resize = [&](Type* type) -> Type* {
    return count == 1 ? type->getScalarType() : FixedVectorType::get(type->getScalarType(), count);
  };
  std::string name = primitive.getName().split('.').first.str();
  if (count > 1) name += ".v" + std::to_string(count);
  if (Function* existing = primitive.getParent()->getFunction(name)) return *existing;

  const auto parameters = to_vector(map_range(primitive.getFunctionType()->params(), resize));
  auto* type = FunctionType::get(resize(primitive.getReturnType()), parameters, false);
  Function* result = Function::Create(type, Function::ExternalLinkage, name, primitive.getParent());
  result->setDoesNotAccessMemory();
  result->setDoesNotThrow();
  result->setWillReturn();
  return *result;
}

CallInst& addYield(Instruction& before) {
  IRBuilder<> builder(&before);
  CallInst* yield = builder.CreateCall(
      before.getModule()->getOrInsertFunction(nameOf(Primitive::yield), builder.getVoidTy()));
  yield->setConvergent();
  return *yield;
}

Value* callAllLanes(IRBuilderBase& builder, Value* condition) {
  std::string name = nameOf(Primitive::allLanes).str();
  if (const auto* vector = dyn_cast<FixedVectorType>(condition->getType()))
    name += ".v" + std::to_string(vector->getNumElements());
  Module& module = *builder.GetInsertBlock()->getModule();
  auto* callee = cast<Function>(
      module.getOrInsertFunction(name, builder.getInt1Ty(), condition->getType()).getCallee());
  callee->setDoesNotAccessMemory();
  callee->setDoesNotThrow();
  callee->setWillReturn();
  callee->setConvergent();
  return builder.CreateCall(callee, condition);
}

void freePurePrimitives(Module& module) {
  for (Function& function : module) {
    if (!isPrimitive(function, Primitive::anyElementWise)) continue;
    function.setNotConvergent();
    function.setDoesNotAccessMemory();
    function.setWillReturn();
    for (User* call : function.users()) cast<CallInst>(call)->setNotConvergent();
  }
}

}  // namespace weft
