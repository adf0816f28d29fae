// Walks the blocks in the order of the schedule. Each phi and each block's mask is a variable
// that the incoming edges write, and that is promoted to registers at the end.
#include "compiler/emit/widen/vectorizer.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/analysis/guesses.h"
#include "compiler/emit/widen/guess_tests.h"
#include "compiler/emit/widen/packet.h"
#include "compiler/emit/widen/widen_instruction.h"
#include "compiler/ir/item_parameters.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/rewriting.h"
#include "compiler/ir/wide_values.h"

namespace weft {

using namespace llvm;

namespace {

void markOwnLoop(Instruction& backEdge) {
  backEdge.setMetadata(ownLoopMark, MDNode::get(backEdge.getContext(), {}));
}

class FunctionWidener {
 public:
  FunctionWidener(Vectorizer& vectorizer, const ShapeAnalysis& shapes, Function& target)
      : vectorizer_(vectorizer),
        schedule_(shapes.schedule()),
        target_(target),
        packet_(shapes, vectorizer.level(), target),
        builder_(packet_.builder()),
        maskType_(wideType(builder_.getInt1Ty(), packet_.lanes())) {}

  void run(Function& scalar) {
    Argument* next = target_.arg_begin();
    for (const Argument& parameter : scalar.args()) {
      Packet::Parts parts;
      for (size_t i = partTypes(parameter).size(); i > 0; --i) parts.push_back(next++);
      parts[0]->setName(parameter.getName());
      if (Type* type = parameter.getType();
          type->isIntegerTy() && packet_.shapeOf(&parameter).zeroBits >= type->getIntegerBitWidth())
        parts.assign(parts.size(), Constant::getNullValue(type));
      packet_.define(&parameter, parts);
    }
    entryMask_ =
        next == target_.arg_end() ? Constant::getAllOnesValue(maskType_) : cast<Value>(next);

    for (BasicBlock* block : schedule_.order()) declare(*block);
    builder_.CreateBr(blocks_[&scalar.getEntryBlock()].start);
    for (BasicBlock* block : schedule_.order()) emit(*block);

    removeUnreachableBlocks(target_);
    DominatorTree dominators(target_);
    PromoteMemToReg(variables_, dominators);
  }

 private:
  struct Block {
    BasicBlock* start = nullptr;
    AllocaInst* arrivals = nullptr;  // The lanes that have come, unless the mask is known.
    Value* mask = nullptr;
    SmallVector<const BasicBlock*, 2> anchored;
  };

  SmallVector<Type*, 1> partTypes(const Value& value) const {
    return Packet::partTypes(value.getType(), packet_.shapeOf(&value), packet_.layout());
  }

  AllocaInst* newVariable(Type* type) {
    return variables_.emplace_back(addVariable(builder_, type));
  }
  Value* read(AllocaInst* variable) {
    return builder_.CreateLoad(variable->getAllocatedType(), variable);
  }

  void declare(BasicBlock& block) {
    blocks_[&block].start = packet_.newBlock(block.getName());
    if (!schedule_.hasAllLanes(block) && !schedule_.hasLanesOfAnchor(block))
      blocks_[&block].arrivals = newVariable(maskType_);
    if (const BasicBlock* anchor = schedule_.anchor(block))
      blocks_[anchor].anchored.push_back(&block);
    for (const PHINode& phi : block.phis())
      for (Type* type : partTypes(phi)) phis_[&phi].push_back(newVariable(type));
  }

  void emit(BasicBlock& block) {
    Block& state = blocks_[&block];
    state.start->moveAfter(&target_.back());
    builder_.SetInsertPoint(state.start);
    if (state.arrivals) {
      state.mask = read(state.arrivals);
    } else {
      state.mask =
          schedule_.hasAllLanes(block) ? entryMask_ : blocks_[schedule_.anchor(block)].mask;
    }
    packet_.setMask(state.mask);
    if (schedule_.mayBeEmpty(block) && !isTooCheapToSkip(block)) {
      BasicBlock* body = packet_.newBlock(block.getName() + ".active");
      builder_.CreateCondBr(anyLane(builder_, state.mask), body, destination(block, {}),
                            weightsForEntering(block));
      builder_.SetInsertPoint(body);
    }

    for (const BasicBlock* later : state.anchored) reset(*later);
    for (Instruction& instruction : block) {
      builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
      if (!isSafeToSpeculativelyExecute(&instruction)) checkGuesses();
      if (auto* phi = dyn_cast<PHINode>(&instruction)) {
        Packet::Parts parts;
        for (AllocaInst* variable : phis_[phi]) parts.push_back(read(variable));
        packet_.define(phi, parts);
      } else if (instruction.isTerminator()) {
        leave(block);
      } else if (widenedCallee(instruction)) {
        emitCall(cast<CallInst>(instruction));
      } else {
        if (packet_.shapes().isGuess(instruction))
          uncheckedGuesses_.push_back(emitGuessTest(packet_, instruction));
        widenInstruction(packet_, instruction);
      }
    }
  }

  // A block that few work-items enter moves out of line, and takes its spills with it.
  static MDNode* weightsForEntering(const BasicBlock& block) {
    const BasicBlock* from = block.getSinglePredecessor();
    uint64_t own = 0;
    uint64_t other = 0;
    if (!from || !extractBranchWeights(*from->getTerminator(), own, other)) return nullptr;
    if (from->getTerminator()->getSuccessor(0) != &block) std::swap(own, other);
    return own * 100 < other ? MDBuilder(block.getContext()).createUnlikelyBranchWeights()
                             : nullptr;
  }

  // Running a few harmless instructions for no lane costs less than a branch.
  bool isTooCheapToSkip(const BasicBlock& block) const {
    const BasicBlock* successor = block.getSingleSuccessor();
    if (!successor || schedule_.isBackEdge(block, *successor) || !schedule_.isJoin(*successor))
      return false;
    return block.size() <= 6 && all_of(block, [](const Instruction& instruction) {
             return isa<PHINode, BranchInst>(instruction) ||
                    (isSafeToSpeculativelyExecute(&instruction) &&
                     !isa<CallInst, LoadInst>(instruction));
           });
  }

  void reset(const BasicBlock& block) {
    if (AllocaInst* arrivals = blocks_[&block].arrivals)
      builder_.CreateStore(Constant::getNullValue(maskType_), arrivals);
    for (const PHINode& phi : block.phis())
      for (AllocaInst* variable : phis_[&phi])
        builder_.CreateStore(PoisonValue::get(variable->getAllocatedType()), variable);
  }

  BasicBlock* giveUp() {
    if (!giveUp_) {
      giveUp_ = packet_.newBlock("give.up");
      IRBuilder<>(giveUp_).CreateRet(builder_.getFalse());
    }
    return giveUp_;
  }

  void checkGuesses() {
    if (uncheckedGuesses_.empty()) return;
    // After one guess has failed, later tests may read poison, so their results must be ignored.
    Value* allHold = uncheckedGuesses_[0];
    for (Value* test : drop_begin(uncheckedGuesses_))
      allHold = builder_.CreateLogicalAnd(allHold, test);
    uncheckedGuesses_.clear();
    BasicBlock* onward = packet_.newBlock("guessed");
    builder_.CreateCondBr(builder_.CreateFreeze(allHold), onward, giveUp(),
                          MDBuilder(target_.getContext()).createLikelyBranchWeights());
    builder_.SetInsertPoint(onward);
  }

  void emitCall(CallInst& call) {
    ShapeOptions options{packet_.layout(), {}, packet_.shapes().options().hasSmallBuffers};
    for (const Value* argument : call.args())
      options.parameters.push_back(packet_.shapeOf(argument));
    Function& callee =
        vectorizer_.widenCallee(*call.getCalledFunction(), options, !packet_.isFull());
    SmallVector<Value*> arguments;
    for (auto [argument, shape] : zip(call.args(), options.parameters))
      arguments.append(packet_.partsAs(argument, shape));
    if (!packet_.isFull()) arguments.push_back(packet_.mask());
    packet_.define(&call, {builder_.CreateCall(&callee, arguments)});
  }

  BasicBlock* destination(const BasicBlock& block, ArrayRef<BasicBlock*> successors) {
    return blocks_[schedule_.next(block, successors)].start;
  }

  // Records that the lanes of `mask` go from one block to another.
  void send(const BasicBlock& from, const BasicBlock& to, Value* mask) {
    for (const PHINode& phi : to.phis()) {
      const Packet::Parts parts =
          packet_.partsAs(phi.getIncomingValueForBlock(&from), packet_.shapeOf(&phi));
      for (auto [part, variable] : zip(parts, phis_[&phi]))
        builder_.CreateStore(
            schedule_.isJoin(to) ? blend(builder_, mask, part, read(variable)) : part, variable);
    }
    if (AllocaInst* arrivals = blocks_[&to].arrivals)
      builder_.CreateStore(schedule_.isJoin(to) ? builder_.CreateOr(read(arrivals), mask) : mask,
                           arrivals);
  }

  void leave(BasicBlock& block) {
    if (auto* branch = dyn_cast<BranchInst>(block.getTerminator()))
      return schedule_.isDivergent(block) ? leaveApart(*branch) : leaveTogether(*branch);
    const auto* exit = cast<ReturnInst>(block.getTerminator());
    if (Value* result = exit->getReturnValue()) {
      builder_.CreateRet(packet_.wide(result));
    } else {
      builder_.CreateRet(target_.getReturnType()->isVoidTy() ? nullptr : builder_.getTrue());
    }
  }

  void leaveTogether(BranchInst& branch) {
    const BasicBlock& block = *branch.getParent();
    SmallVector<BasicBlock*, 2> edges = {builder_.GetInsertBlock()};
    if (branch.isConditional()) {
      edges = {packet_.newBlock("taken"), packet_.newBlock("not.taken")};
      builder_.CreateCondBr(packet_.base(branch.getCondition()), edges[0], edges[1],
                            branch.getMetadata(LLVMContext::MD_prof));
    }
    for (auto [edge, to] : zip(edges, successors(branch.getParent()))) {
      builder_.SetInsertPoint(edge);
      if (breaksGuess(block, *to, packet_.shapes())) {
        builder_.CreateBr(giveUp());
        continue;
      }
      send(block, *to, packet_.mask());
      if (schedule_.isBackEdge(block, *to)) {
        markOwnLoop(*builder_.CreateBr(blocks_[to].start));
      } else {
        builder_.CreateBr(destination(block, to));
      }
    }
  }

  void leaveApart(BranchInst& branch) {
    const BasicBlock& block = *branch.getParent();
    // An inactive lane's condition may be poison, which must not reach a mask.
    Value* condition = builder_.CreateFreeze(packet_.wide(branch.getCondition()));
    Value* opposite = builder_.CreateNot(condition);
    const std::array masks = {builder_.CreateAnd(condition, packet_.mask()),
                              builder_.CreateAnd(opposite, packet_.mask())};
    SmallVector<BasicBlock*, 2> forward;
    std::optional<unsigned> backEdge;
    for (unsigned side = 0; side < 2; ++side) {
      BasicBlock* to = branch.getSuccessor(side);
      send(block, *to, masks[side]);
      if (schedule_.isBackEdge(block, *to)) {
        backEdge = side;
      } else {
        forward.push_back(to);
      }
    }
    if (backEdge) {
      markOwnLoop(*builder_.CreateCondBr(anyLane(builder_, masks[*backEdge]),
                                         blocks_[branch.getSuccessor(*backEdge)].start,
                                         destination(block, forward)));
    } else {
      builder_.CreateBr(destination(block, forward));
    }
  }

  Vectorizer& vectorizer_;
  const Schedule& schedule_;
  Function& target_;
  Packet packet_;
  IRBuilder<>& builder_;
  Type* maskType_;
  Value* entryMask_ = nullptr;
  std::map<const BasicBlock*, Block> blocks_;
  std::map<const PHINode*, SmallVector<AllocaInst*, 1>> phis_;
  std::vector<AllocaInst*> variables_;
  SmallVector<Value*> uncheckedGuesses_;
  BasicBlock* giveUp_ = nullptr;
};

}  // namespace

Function& Vectorizer::widen(Function& scalar, const ShapeAnalysis& shapes, bool isMasked) {
  const Layout layout = shapes.layout();
  Type* flag = Type::getInt1Ty(scalar.getContext());
  SmallVector<Type*> parameters;
  for (const Argument& parameter : scalar.args())
    parameters.append(Packet::partTypes(parameter.getType(), shapes.of(&parameter), layout));
  if (isMasked) parameters.push_back(wideType(flag, layout.lanes()));
  Type* result = shapes.hasGuesses() ? flag : wideType(scalar.getReturnType(), layout.lanes());

  Function* target =
      Function::Create(FunctionType::get(result, parameters, false), Function::InternalLinkage,
                       scalar.getName() + (isMasked ? ".masked" : ".full") + Twine(layout.lanes()),
                       scalar.getParent());
  target->setDoesNotThrow();
  FunctionWidener(*this, shapes, *target).run(scalar);
  return *target;
}

Function& Vectorizer::widenCallee(Function& scalar, ShapeOptions& options, bool isMasked) {
  constexpr size_t specialisedForms = 3;
  std::map<Form, Function*>& forms = callees_[&scalar];
  if (forms.size() >= specialisedForms &&
      !forms.contains({options.layout, isMasked, options.parameters}))
    std::fill(options.parameters.begin(), options.parameters.end() - itemParameterCount,
              Shape::varying());
  Function*& widened = forms[{options.layout, isMasked, options.parameters}];
  if (!widened) widened = &widen(scalar, ShapeAnalysis(scalar, options), isMasked);
  return *widened;
}

}  // namespace weft
