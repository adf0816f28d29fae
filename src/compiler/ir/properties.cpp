#include "compiler/ir/properties.h"

#include <llvm/Analysis/CFG.h>

#include "compiler/ir/address_space.h"
#include "compiler/ir/builtin_table.h"
#include "compiler/ir/item_parameters.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

template <auto test>
bool inEveryBody(const Module& module) {
  return all_of(module, [](const Function& body) { return body.isDeclaration() || test(body); });
}

template <auto test>
bool inNoInstruction(const Module& module) {
  return all_of(module, [](const Function& body) { return none_of(instructions(body), test); });
}

template <auto test>
bool inNoCallee(const Module& module) {
  return none_of(module, [](const Function& callee) {
    return callee.isDeclaration() && !callee.use_empty() && test(callee);
  });
}

bool hasKernel(const Module& module) {
  const Function* kernel = module.getFunction(kernelName);
  return kernel && !kernel->isDeclaration();
}

bool isWorkItemFunction(const Function& callee) { return builtinOf(callee).isWorkItemFunction(); }

bool isUnlinked(const Function& callee) {
  return !callee.isIntrinsic() && primitiveOf(callee) == Primitive::none &&
         !isWorkItemFunction(callee);
}

bool isPrintf(const Function& callee) { return builtinOf(callee).has(Builtin::prints); }

bool isOpaque(const Instruction& instruction) {
  return instruction.getType()->isTargetExtTy() ||
         any_of(instruction.operands(),
                [](const Use& use) { return use->getType()->isTargetExtTy(); });
}

bool isBarrierOutsideKernel(const Instruction& instruction) {
  return isBarrier(instruction) && instruction.getFunction()->getName() != kernelName;
}

bool isSaturatingConversion(const Function& callee) {
  return is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, callee.getIntrinsicID());
}

bool endsInItemParameters(const Function& body) {
  return body.arg_size() >= itemParameterCount &&
         body.getArg(body.arg_size() - itemParameterCount + launchParameter)
             ->getType()
             ->isPointerTy();
}

bool hasItemParameters(const Module& module) {
  return inEveryBody<endsInItemParameters>(module) && inNoCallee<isWorkItemFunction>(module);
}

bool isNormalized(const Function& body) {
  unsigned returns = 0;
  for (const BasicBlock& block : body) {
    if (!isa<BranchInst, ReturnInst>(block.getTerminator())) return false;
    returns += isa<ReturnInst>(block.getTerminator());
  }
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the tree only reads it.
  const DominatorTree dominators(const_cast<Function&>(body));
  const LoopInfo loops(dominators);
  ReversePostOrderTraversal<const Function*> order(&body);
  return returns <= 1 && !containsIrreducibleCFG<const BasicBlock*>(order, loops) &&
         all_of(loops.getLoopsInPreorder(), [&](const Loop* loop) {
           return loop->isLoopSimplifyForm() && loop->isLCSSAForm(dominators);
         });
}

bool lacksLocalVariables(const Module& module) {
  return none_of(module.globals(), [](const GlobalVariable& variable) {
    return variable.getAddressSpace() == localSpace;
  });
}

bool isAlloca(const Instruction& instruction) { return isa<AllocaInst>(instruction); }

bool isSpaceTest(const Function& callee) { return isPrimitive(callee, Primitive::anySpaceTest); }

bool isGroupFold(const Function& callee) { return isPrimitive(callee, Primitive::anyGroupFold); }

bool awaitsLowering(const Function& callee) {
  return primitiveOf(callee) != Primitive::none && !isPrimitive(callee, Primitive::anyHost);
}

struct Test {
  Properties property;
  const char* description;
  bool (*holds)(const Module&);
};

constexpr Test tests[] = {
    {property::isolatedKernel, "an isolated kernel", hasKernel},
    {property::builtinsLinked, "the built-ins linked", inNoCallee<isUnlinked>},
    {property::noPrintf, "no call of printf", inNoCallee<isPrintf>},
    {property::noOpaqueType, "no opaque type", inNoInstruction<isOpaque>},
    {property::barriersInKernel, "every barrier in the kernel itself",
     inNoInstruction<isBarrierOutsideKernel>},
    {property::noSaturatingConversion, "no saturating conversion",
     inNoCallee<isSaturatingConversion>},
    {property::itemParameters, "item parameters", hasItemParameters},
    {property::normalized, "normalised control flow", inEveryBody<isNormalized>},
    {property::noLocalVariable, "no local variable", lacksLocalVariables},
    {property::noAlloca, "no alloca", inNoInstruction<isAlloca>},
    {property::noSpaceTest, "no test of an address space", inNoCallee<isSpaceTest>},
    {property::noGroupFold, "no reduction or scan over the work-group", inNoCallee<isGroupFold>},
    {property::noBarrier, "no barrier", inNoInstruction<isBarrier>},
    {property::primitivesLowered, "the primitives lowered", inNoCallee<awaitsLowering>},
};

}  // namespace

const char* firstMissing(Properties wanted, const Module& module) {
  for (const Test& test : tests)
    if ((wanted & test.property) != 0 && !test.holds(module)) return test.description;
  return nullptr;
}

}  // namespace weft
