#include "compiler/instrument/debug_points.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/instrument/debug_frame.h"
#include "compiler/ir/annotations.h"
#include "compiler/ir/item_parameters.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/reachability.h"

namespace weft {

using namespace llvm;

namespace {

// As a function of the driver, it is called once for each work-item at any width. It takes the
// frame of its own function, and then those of the functions that this was inlined into.

// One copy of a function: its description, and the call that it was inlined at, if any.
using Instance = std::pair<const DISubprogram*, const DILocation*>;

Instance instanceAt(const DILocation& place) {
  return {place.getScope()->getSubprogram(), place.getInlinedAt()};
}

SmallVector<CallInst*> pointsIn(Function& function) {
  SmallVector<CallInst*> points;
  for (Instruction& instruction : instructions(function))
    if (callsPrimitive(instruction, Primitive::debugPoint))
      points.push_back(cast<CallInst>(&instruction));
  return points;
}

CallInst* addPoint(Instruction& before, ArrayRef<Value*> frames) {
  IRBuilder<> builder(&before);
  CallInst* point = builder.CreateCall(
      before.getModule()->getOrInsertFunction(nameOf(Primitive::debugPoint),
                                              FunctionType::get(builder.getVoidTy(), true)),
      frames);
  point->setCannotMerge();
  point->setDoesNotThrow();
  return point;
}

unsigned lineOf(const Instruction& instruction) {
  const DebugLoc& place = instruction.getDebugLoc();
  return place && !isa<PHINode>(instruction) ? place.getLine() : 0;
}

// The line that every way into `block` ends on, or zero. So `a && b` is one stop, not two.
unsigned lineBefore(const BasicBlock& block) {
  SmallDenseSet<unsigned> lines;
  for (const BasicBlock* from : predecessors(&block)) {
    const auto last = find_if(reverse(*from), lineOf);
    lines.insert(last == from->rend() ? 0 : lineOf(*last));
  }
  return lines.size() == 1 ? *lines.begin() : 0;
}

void addPoints(Function& function) {
  Value* frame = addDebugFrame(function);
  for (BasicBlock& block : function) {
    unsigned line = lineBefore(block);
    for (Instruction& instruction : block)
      if (lineOf(instruction) != 0 && std::exchange(line, lineOf(instruction)) != line)
        addPoint(instruction, frame);
  }
}

// Clang moves a kernel's body to a function of its own, which a backtrace should show alone.
void hideStub(Function& kernel) {
  constexpr StringLiteral bodyPrefix = "__clang_ocl_kern_imp_";
  for (GlobalValue* global : globalsNamedBy(kernel)) {
    auto* body = dyn_cast<Function>(global);
    if (!body || !body->getSubprogram() || !body->getName().contains(bodyPrefix)) continue;
    stripDebugInfo(kernel);
    body->getSubprogram()->replaceLinkageName(nullptr);
  }
}

// After a barrier in a callee, no point of the caller has run for this work-item yet.
void passCallersFrames(Function& function) {
  const SmallVector<CallInst*> points = pointsIn(function);
  DenseMap<Instance, Value*> frames;
  for (CallInst* point : points)
    frames[instanceAt(*point->getDebugLoc())] = point->getArgOperand(0);
  for (CallInst* point : points) {
    SmallVector<Value*> chain;
    for (const DILocation* place = point->getDebugLoc();
         place && frames.contains(instanceAt(*place)); place = place->getInlinedAt())
      chain.push_back(frames[instanceAt(*place)]);
    addPoint(*point, chain);
    point->eraseFromParent();
  }
}

void addNop(IRBuilder<>& builder) {
  builder.CreateCall(InlineAsm::get(FunctionType::get(builder.getVoidTy(), false), "nop",
                                    "~{memory}", /*hasSideEffects=*/true));
}

// Writes the debug information of one function of the final code.
class Describer {
 public:
  Describer(Function& function, DISubprogram& subprogram)
      : function_(function),
        subprogram_(subprogram),
        description_(*function.getParent(), true, subprogram.getUnit()) {}

  void run() {
    function_.setSubprogram(&subprogram_);
    // The backend then keeps instructions in their order.
    function_.addFnAttr(Attribute::OptimizeNone);
    function_.addFnAttr(Attribute::NoInline);
    for (BasicBlock& block : function_) {
      DebugLoc line;
      for (Instruction& instruction : block) {
        if (isOwnPoint(instruction)) line = lower(cast<CallInst>(instruction));
        // LLVM wants a location on every call that it might inline.
        const bool needsPlace = !line && isa<CallInst>(instruction);
        instruction.setDebugLoc(
            needsPlace ? DebugLoc(DILocation::get(function_.getContext(), 0, 0, &subprogram_))
                       : line);
      }
    }
    addStops();
  }

 private:
  bool isOwnPoint(const Instruction& instruction) const {
    const DebugLoc& place = instruction.getDebugLoc();
    return callsPrimitive(instruction, Primitive::debugPoint) && place &&
           place->getInlinedAtScope()->getSubprogram() == &subprogram_;
  }

  // See debug_stop.h. A check in a block of its own belongs to the last line before it.
  void addStops() {
    const DominatorTree tree(function_);
    SmallVector<std::pair<Instruction*, DebugLoc>> checks;
    for (Instruction& instruction : instructions(function_)) {
      if (!callsPrimitive(instruction, Primitive::checkReport) &&
          !callsPrimitive(instruction, Primitive::checkNote))
        continue;
      const Instruction* known = &instruction;
      const DomTreeNode* node = tree[instruction.getParent()];
      while (lineOf(*known) == 0 && node && (node = node->getIDom()))
        known = node->getBlock()->getTerminator();
      checks.emplace_back(&instruction,
                          lineOf(*known) ? known->getDebugLoc() : instruction.getDebugLoc());
    }
    for (const auto& [check, line] : checks) {
      Instruction* next = check->getNextNode();
      IRBuilder<> builder(next);
      builder.SetCurrentDebugLocation(line);
      Value* isRequested =
          builder.CreateIsNotNull(builder.CreateCall(function_.getParent()->getOrInsertFunction(
              nameOf(Primitive::checkNote).str() + "stop", builder.getInt32Ty())));
      builder.SetInsertPoint(SplitBlockAndInsertIfThen(isRequested, next, false));
      builder.SetCurrentDebugLocation(line);
      builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::debugtrap, {});
      addNop(builder);  // The debugger shows the line of what follows the trap.
    }
  }

  // The place on the stack where the debugger finds the frame of the instance that `place` is in.
  AllocaInst* slotFor(DILocation& place) {
    AllocaInst*& slot = slots_[instanceAt(place)];
    if (slot) return slot;
    IRBuilder<> builder(&function_.getEntryBlock(), function_.getEntryBlock().begin());
    slot = builder.CreateAlloca(builder.getPtrTy());
    declareVariables(description_, *slot, place);
    return slot;
  }

  // Returns the location of the line's code.
  DILocation* lower(CallInst& point) {
    DILocation& place = *point.getDebugLoc();
    IRBuilder<> builder(&point);
    builder.SetCurrentDebugLocation({});
    for (DILocation* within = &place; Value* frame : point.args()) {
      builder.CreateStore(frame, slotFor(*within), /*isVolatile=*/true);
      within = within->getInlinedAt();
    }

    // gdb stops at only one copy of a line in each scope, and ignores a scope with no variable.
    // Unrolling and barriers make copies, so each point gets a scope, which holds the id.
    DILexicalBlock* scope = description_.createLexicalBlock(place.getScope(), place.getFile(),
                                                            place.getLine(), place.getColumn());
    DILocation* own = DILocation::get(point.getContext(), place.getLine(), place.getColumn(), scope,
                                      place.getInlinedAt());
    declareGlobalId(description_, *slotFor(place), *own);
    builder.SetCurrentDebugLocation(own);
    addNop(builder);
    return own;
  }

  Function& function_;
  DISubprogram& subprogram_;
  DIBuilder description_;
  DenseMap<Instance, AllocaInst*> slots_;
};

}  // namespace

void addDebugPoints(Module& module) {
  Function& kernel = *module.getFunction(kernelName);
  if (!kernel.hasFnAttribute(debugAttribute)) return;
  hideStub(kernel);
  for (Function& function : module) {
    if (function.isDeclaration())
      function.setSubprogram(nullptr);
    else if (function.getSubprogram())
      addPoints(function);
  }
}

bool hasDebugPoints(const Module& module) {
  return module.getFunction(nameOf(Primitive::debugPoint)) != nullptr;
}

void stripLines(Module& module) {
  if (!hasDebugPoints(module)) {
    StripDebugInfo(module);
    return;
  }
  for (Function& function : module) {
    passCallersFrames(function);
    SmallVector<std::pair<CallInst*, DebugLoc>> kept;
    for (CallInst* point : pointsIn(function)) kept.emplace_back(point, point->getDebugLoc());
    stripDebugInfo(function);
    for (const auto& [point, place] : kept) point->setDebugLoc(place);
  }
  // Frames stand for these.
  for (GlobalVariable& variable : module.globals()) variable.eraseMetadata(LLVMContext::MD_dbg);
  for (DICompileUnit* unit : module.debug_compile_units()) unit->replaceGlobalVariables(nullptr);
}

void lowerDebugPoints(Module& module) {
  if (!hasDebugPoints(module)) return;
  // A description belongs to one function, and where several have a claim, the entry's counts.
  SmallVector<Function*> functions(make_pointer_range(module));
  std::ranges::partition(functions, &Function::hasExternalLinkage);
  SmallPtrSet<DISubprogram*, 8> taken;
  for (Function* function : functions) {
    const SmallVector<CallInst*> points = pointsIn(*function);
    const auto* first = find_if(points, [](CallInst* point) { return point->getDebugLoc().get(); });
    DISubprogram* subprogram = first != points.end()
                                   ? (*first)->getDebugLoc()->getInlinedAtScope()->getSubprogram()
                                   : nullptr;
    if (subprogram && taken.insert(subprogram).second)
      Describer(*function, *subprogram).run();
    else
      stripDebugInfo(*function);
    for (CallInst* point : points) point->eraseFromParent();
  }
}

}  // namespace weft
