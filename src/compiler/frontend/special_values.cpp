#include "compiler/frontend/special_values.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include "compiler/ir/builtin_table.h"
#include "compiler/ir/reachability.h"

namespace weft {

using namespace llvm;

namespace {

FPClassTest classesIn(const Value& value) {
  if (const auto* number = dyn_cast<ConstantFP>(&value)) return number->getValueAPF().classify();
  FPClassTest classes = fcNone;
  if (const auto* list = dyn_cast<ConstantDataSequential>(&value)) {
    if (list->getElementType()->isFloatingPointTy())
      for (uint64_t i = 0; i < list->getNumElements(); ++i)
        classes |= list->getElementAsAPFloat(i).classify();
  } else if (const auto* aggregate = dyn_cast<ConstantAggregate>(&value)) {
    for (const Value* element : aggregate->operand_values()) classes |= classesIn(*element);
  }
  return classes;
}

FPClassTest classesNamedBy(const Module& module) {
  FPClassTest classes = fcNone;
  for (const GlobalVariable& variable : module.globals())
    if (variable.hasInitializer()) classes |= classesIn(*variable.getInitializer());
  for (const Function& function : module) {
    const Builtin& builtin = builtinNamed(sourceName(function));
    if (builtin.has(Builtin::expectsNan)) classes |= fcNan;
    if (builtin.has(Builtin::expectsInfinity)) classes |= fcInf;
    for (const Instruction& instruction : instructions(function))
      for (const Value* operand : instruction.operand_values()) classes |= classesIn(*operand);
  }
  return classes;
}

template <class FunctionOrCall>
void dropClassAttributes(FunctionOrCall& holder) {
  holder.removeRetAttr(Attribute::NoFPClass);
  for (unsigned i = 0; i < holder.arg_size(); ++i) holder.removeParamAttr(i, Attribute::NoFPClass);
}

}  // namespace

void honourSpecialValues(Module& module) {
  const FPClassTest named = classesNamedBy(module);
  const bool hasInfinities = named & fcInf;
  const bool hasNans = named & fcNan;
  if (!hasInfinities && !hasNans) return;

  for (Function& function : module) {
    dropClassAttributes(function);
    if (hasInfinities) function.removeFnAttr("no-infs-fp-math");
    if (hasNans) function.removeFnAttr("no-nans-fp-math");
    for (Instruction& instruction : instructions(function)) {
      if (auto* call = dyn_cast<CallBase>(&instruction)) dropClassAttributes(*call);
      if (!isa<FPMathOperator>(instruction)) continue;
      if (hasInfinities) instruction.setHasNoInfs(false);
      if (hasNans) instruction.setHasNoNaNs(false);
    }
  }
}

}  // namespace weft
