#include "compiler/optimize/standard_passes.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/AggressiveInstCombine/AggressiveInstCombine.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/DeadStoreElimination.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/IndVarSimplify.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/LoopDeletion.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
#include <llvm/Transforms/Scalar/LoopSimplifyCFG.h>
#include <llvm/Transforms/Scalar/LoopStrengthReduce.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Scalar/MergedLoadStoreMotion.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>
#include <llvm/Transforms/Scalar/SimpleLoopUnswitch.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/CanonicalizeFreezeInLoops.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>
#include <llvm/Transforms/Utils/Mem2Reg.h>
#include <llvm/Transforms/Utils/UnifyFunctionExitNodes.h>
#include <llvm/Transforms/Vectorize/LoopVectorize.h>
#include <llvm/Transforms/Vectorize/SLPVectorizer.h>
#include <llvm/Transforms/Vectorize/VectorCombine.h>

#include "compiler/ir/address_space.h"
#include "compiler/ir/many_loops.h"
#include "compiler/optimize/address_space_aliasing.h"
#include "compiler/optimize/choose_unrolling.h"
#include "compiler/optimize/forward_copies.h"
#include "compiler/optimize/hot_loops.h"
#include "compiler/optimize/pair_rows.h"
#include "compiler/optimize/seldom_stored.h"
#include "compiler/optimize/split_primitives.h"
#include "compiler/optimize/widen_indices.h"
#include "compiler/optimize/zero_undefined.h"

namespace weft {

using namespace llvm;

namespace {

enum class Aliasing { byAddressSpace, flat };

template <class Functions, class... Passes>
void run(Functions&& targets, TargetMachine* machine, Aliasing aliasing, Passes&&... passes) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraph;
  ModuleAnalysisManager modules;
  functions.registerPass([] { return AddressSpaceAliasing(); });
  functions.registerPass([&] {
    AAManager rules;
    if (aliasing == Aliasing::byAddressSpace)
      rules.registerFunctionAnalysis<AddressSpaceAliasing>();
    rules.registerFunctionAnalysis<BasicAA>();
    rules.registerFunctionAnalysis<ScopedNoAliasAA>();
    rules.registerFunctionAnalysis<TypeBasedAA>();
    return rules;
  });
  PassBuilder builder(machine);
  builder.registerModuleAnalyses(modules);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);

  FunctionPassManager pipeline;
  (pipeline.addPass(std::forward<Passes>(passes)), ...);
  for (Function& function : targets)
    if (!function.isDeclaration()) pipeline.run(function, functions);
}

struct UnlessTooManyLoops : PassInfoMixin<UnlessTooManyLoops> {
  template <class Pass>
  static UnlessTooManyLoops of(Pass pass) {
    UnlessTooManyLoops guard;
    guard.passes.addPass(std::move(pass));
    return guard;
  }

  PreservedAnalyses run(Function& function, FunctionAnalysisManager& analyses) {
    if (hasTooManyLoops(analyses.getResult<LoopAnalysis>(function)))
      return PreservedAnalyses::all();
    return passes.run(function, analyses);
  }

  FunctionPassManager passes;
};

template <class... Passes>
UnlessTooManyLoops onLoops(bool needsMemorySsa, Passes&&... passes) {
  LoopPassManager pipeline;
  (pipeline.addPass(std::forward<Passes>(passes)), ...);
  return UnlessTooManyLoops::of(
      createFunctionToLoopPassAdaptor(std::move(pipeline), needsMemorySsa));
}

// Moves a test that no trip changes out of the loop, at the price of a copy of that.
struct UnswitchShortLoop : SimpleLoopUnswitchPass {
  UnswitchShortLoop() : SimpleLoopUnswitchPass(true) {}
};

// Strength reduction computes a bound anew in each trip if it comes from a division.
struct HoistBound : PassInfoMixin<HoistBound> {
  static PreservedAnalyses run(Loop& loop, LoopAnalysisManager&,
                               LoopStandardAnalysisResults& results, LPMUpdater&) {
    bool hasChanged = false;
    if (const ICmpInst* test = loop.getLatchCmpInst())
      for (Value* operand : test->operands())
        loop.makeLoopInvariant(operand, hasChanged, nullptr, nullptr, &results.SE);
    return hasChanged ? getLoopPassPreservedAnalyses() : PreservedAnalyses::all();
  }
};

SROAPass splitVariables() { return SROAPass(SROAOptions::ModifyCFG); }

// For the program's own variables, which it may read before it sets them.
FunctionPassManager promote() {
  FunctionPassManager passes;
  passes.addPass(splitVariables());
  passes.addPass(ZeroUnsetVariables());
  return passes;
}

// Code that cannot be reached ends the work-item, so that its lanes leave with the others.
void returnFromDeadEnds(Function& function) {
  removeUnreachableBlocks(function);
  Type* type = function.getReturnType();
  for (BasicBlock& block : function)
    if (isa<UnreachableInst>(block.getTerminator())) {
      block.getTerminator()->eraseFromParent();
      ReturnInst::Create(function.getContext(), type->isVoidTy() ? nullptr : PoisonValue::get(type),
                         &block);
    }
}

struct ReturnFromDeadEnds : PassInfoMixin<ReturnFromDeadEnds> {
  static PreservedAnalyses run(Function& function, FunctionAnalysisManager&) {
    returnFromDeadEnds(function);
    return PreservedAnalyses::none();
  }
};

}  // namespace

void promoteVariables(Module& module) {
  run(module, nullptr, Aliasing::flat, promote(), InstSimplifyPass());
}

void promoteWholeVariables(Module& module) { run(module, nullptr, Aliasing::flat, PromotePass()); }

void simplify(Module& module, TargetMachine& machine) {
  run(module, &machine, Aliasing::byAddressSpace, promote(), EarlyCSEPass(), SimplifyCFGPass(),
      InferAddressSpacesPass(genericSpace), InstCombinePass(), promote(), SimplifyCFGPass(),
      onLoops(true, LoopRotatePass(), MoveInvariants()), SimplifyCFGPass(), InstCombinePass(),
      UnlessTooManyLoops::of(ChooseUnrolling()),
      onLoops(false, LoopDeletionPass(), LoopFullUnrollPass()), promote(),
      InferAddressSpacesPass(genericSpace), ForwardCopies(),
      NumberValues{.options = GVNOptions().setPRE(false).setLoadPRE(false)}, ZeroUnsetVariables(),
      AggressiveInstCombinePass(), InstCombinePass(), onLoops(true, MoveInvariants()), ADCEPass(),
      SimplifyCFGPass());
}

void splitVectors(Module& module, TargetMachine& machine) {
  splitPrimitives(module);
  run(module, &machine, Aliasing::flat, ScalarizerPass(), EarlyCSEPass(), InstCombinePass(),
      ADCEPass());
}

void splitLanes(Module& module, TargetMachine& machine) {
  run(module, &machine, Aliasing::flat, ScalarizerPass({.ScalarizeLoadStore = true}),
      InstSimplifyPass());
}

void normalize(Module& module) {
  for (Function& function : module) normalize(function);
}

void normalize(Function& function) {
  if (function.isDeclaration()) return;
  run(std::span(&function, 1), nullptr, Aliasing::flat, LowerSwitchPass(), ReturnFromDeadEnds(),
      UnifyFunctionExitNodesPass(), FixIrreduciblePass(), ADCEPass(), ReturnFromDeadEnds(),
      LoopSimplifyPass(), LCSSAPass());
}

void optimizeScalar(Function& function, TargetMachine& machine, ScalarPasses wanted) {
  FunctionPassManager passes;
  passes.addPass(onLoops(true, OnHotLoops<UnswitchShortLoop, 64>(), LoopSimplifyCFGPass(),
                         LoopDeletionPass()));
  if (wanted.widensIndices) passes.addPass(WidenIndices());
  passes.addPass(onLoops(false, IndVarSimplifyPass()));
  // Loads that GVN carries over from the last trip would be in the vectoriser's way.
  if (wanted.vectorizesLoops) passes.addPass(LoopVectorizePass());
  passes.addPass(InstCombinePass());
  // Sides that store to one place, as in a merge, leave only selects, which cannot be mispredicted.
  passes.addPass(SimplifyCFGPass(SimplifyCFGOptions().hoistCommonInsts(true)));
  passes.addPass(MergedLoadStoreMotionPass());
  passes.addPass(NumberValues());
  passes.addPass(DSEPass());
  passes.addPass(SimplifyCFGPass());
  passes.addPass(LoopSimplifyPass());
  passes.addPass(PairRows());
  if (wanted.packsStatements) {
    passes.addPass(SLPVectorizerPass());
    passes.addPass(VectorCombinePass());
    passes.addPass(InstCombinePass());
  }
  if (wanted.unrollsLoops) passes.addPass(LoopUnrollPass(LoopUnrollOptions().setPeeling(false)));

  // Packets need gathers. For one work-item, single accesses are faster on most processors.
  constexpr StringLiteral features = "target-features";
  if (machine.getTargetTriple().isX86())
    function.addFnAttr(
        features, machine.getTargetFeatureString().str() + ",+prefer-no-gather,+prefer-no-scatter");
  run(std::span(&function, 1), &machine, Aliasing::byAddressSpace, std::move(passes));
  function.removeFnAttr(features);
}

// A packet may write its neighbours in scratch back unchanged, so address spaces prove nothing
// here.
void cleanUp(Module& module, TargetMachine& machine) {
  run(module, &machine, Aliasing::flat, splitVariables(), ADCEPass(), EarlyCSEPass(true),
      SimplifyCFGPass(), onLoops(true, MoveInvariants()),
      onLoops(false, OnHotLoops<IndVarSimplifyPass, 12'000>(), OnHotLoops<LoopDeletionPass>()),
      EarlyCSEPass(), ADCEPass(), SimplifyCFGPass());
}

void cleanUpBriefly(Module& module, TargetMachine& machine) {
  run(module, &machine, Aliasing::flat, splitVariables(), EarlyCSEPass(), ADCEPass(),
      SimplifyCFGPass());
}

void pairItems(Module& module, TargetMachine& machine) {
  run(module, &machine, Aliasing::flat, LoopSimplifyPass(), PairRows{.areTripsItems = true},
      ADCEPass(), SimplifyCFGPass());
}

// In a long loop, vector work hides the arithmetic on addresses.
void reduceStrength(Module& module, TargetMachine& machine) {
  run(module, &machine, Aliasing::flat,
      onLoops(false, OnHotLoops<CanonicalizeFreezeInLoopsPass, 128>(),
              OnHotLoops<LoopStrengthReducePass, 128>(), HoistBound()));
}

}  // namespace weft
