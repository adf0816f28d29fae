#include "compiler/lower/inline_calls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/item_parameters.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/remove_unused.h"
#include "support/error.h"

namespace weft {

using namespace llvm;

namespace {

// In instructions: what the extra copies of one function may add, and what a function may grow to
// by calls that have to be inlined.
constexpr uint64_t copyBudget = 3000;
constexpr uint64_t sizeLimit = 1'000'000;

// Most of such a callee falls away as it is inlined.
bool switchesOnConstant(const CallInst& call) {
  return any_of(call.getCalledFunction()->args(), [&](const Argument& parameter) {
    return isa<ConstantInt>(call.getArgOperand(parameter.getArgNo())) &&
           any_of(parameter.users(), IsaPred<SwitchInst>);
  });
}

class Inliner {
 public:
  using Test = function_ref<bool(const Instruction&)>;

  // A function is always inlined if it holds an instruction that `belongsInKernel`.
  Inliner(Inlining extent, Test belongsInKernel)
      : extent_(extent), belongsInKernel_(belongsInKernel) {}

  void run(Function& kernel) {
    const uint64_t size = survey(kernel).size;
    require(size <= sizeLimit, CL_OUT_OF_RESOURCES,
            "with the functions that {} inlined, the kernel has over {} instructions",
            extent_ == Inlining::everything ? "it calls" : "hold barriers or waits", sizeLimit);
    remaining_.insert(&kernel);
    // The list grows on the way.
    for (size_t done = 0; done != remaining_.size();) inlineInto(*remaining_[done++]);
  }

 private:
  struct Facts {
    uint64_t size = 0;  // With its own calls inlined.
    bool isRequired = false;
    bool staysApart = false;
  };

  Facts survey(const Function& function) {
    if (const auto known = facts_.find(&function); known != facts_.end()) return known->second;
    Facts facts;
    for (const Instruction& instruction : instructions(function)) {
      facts.isRequired |= belongsInKernel_(instruction);
      const Function* callee = widenedCallee(instruction);
      const Facts called = callee ? survey(*callee) : Facts{};
      facts.isRequired |= called.isRequired;
      facts.size = SaturatingAdd(facts.size, called.staysApart ? 1 : called.size, uint64_t{1});
    }
    constexpr uint64_t costOfCall = 40;
    const uint64_t extraCopies = std::max(function.getNumUses(), 1U) - 1;
    facts.staysApart = extent_ == Inlining::withinBudget && !facts.isRequired &&
                       facts.size > costOfCall &&
                       SaturatingMultiply(facts.size, extraCopies) > copyBudget;
    return facts_[&function] = facts;
  }

  // From the outside in, so that constant arguments prune each callee before its calls are seen.
  void inlineInto(Function& function) {
    SmallVector<CallInst*> calls;
    for (Instruction& instruction : instructions(function))
      if (widenedCallee(instruction)) calls.push_back(cast<CallInst>(&instruction));
    // Last call first: a split then moves only the instructions since the call before.
    while (!calls.empty()) {
      CallInst* call = calls.pop_back_val();
      Function* callee = call->getCalledFunction();
      const bool isException =
          facts_[callee].staysApart && exceptions_ > 0 && switchesOnConstant(*call);
      exceptions_ -= isException;
      InlineFunctionInfo info;
      if ((facts_[callee].staysApart && !isException) || !InlineFunction(*call, info).isSuccess()) {
        remaining_.insert(callee);
        continue;
      }
      for (CallBase* inner : info.InlinedCallSites)
        if (widenedCallee(*inner)) calls.push_back(cast<CallInst>(inner));
    }
  }

  Inlining extent_;
  Test belongsInKernel_;
  DenseMap<const Function*, Facts> facts_;
  SetVector<Function*> remaining_;
  unsigned exceptions_ = 256;
};

}  // namespace

void inlineCalls(Module& module, Inlining extent) {
  Inliner(extent, isBarrier).run(*module.getFunction(kernelName));
  removeUnused(module);
}

void inlineHoldersOf(Module& module, function_ref<bool(const Instruction&)> isWanted) {
  Inliner(Inlining::withinBudget, isWanted).run(*module.getFunction(kernelName));
  removeUnused(module);
}

}  // namespace weft
