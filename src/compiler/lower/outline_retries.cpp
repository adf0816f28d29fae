#include "compiler/lower/outline_retries.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

#include "compiler/ir/item_parameters.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

// Whether `value` is what the exchange's address held, in this trip or the one before.
bool isFresh(Value* value, const AtomicCmpXchgInst& exchange, bool isThisTrip = true) {
  if (auto* cast = dyn_cast<BitCastInst>(value))
    return isFresh(cast->getOperand(0), exchange, isThisTrip);
  const auto* source = dyn_cast<Instruction>(value);
  if (!source || source->getParent() != exchange.getParent()) return false;
  if (const auto* phi = dyn_cast<PHINode>(source))
    return isThisTrip && isFresh(phi->getIncomingValueForBlock(phi->getParent()), exchange, false);
  if (const auto* load = dyn_cast<LoadInst>(source))
    return load->getPointerOperand() == exchange.getPointerOperand();
  return match(value, m_ExtractValue<0>(m_Specific(&exchange)));
}

bool isRetryLoop(BasicBlock& block) {
  const auto callsOut = [](const Instruction& instruction) {
    return isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction);
  };
  return retriesExchange(block) && none_of(block, callsOut);
}

// They are needed only to find variables in scratch. Lanes run one by one, so all can pass as the
// first.
void addItemParameters(Function& outlined) {
  auto& call = *cast<CallInst>(outlined.user_back());
  IRBuilder<> builder(&call);
  SmallVector<Value*> arguments(call.args());
  for (unsigned which = 0; which < itemParameterCount; ++which) {
    Value* own = itemParameter(*call.getFunction(), which);
    arguments.push_back(which == scratchParameter ? own : PoisonValue::get(own->getType()));
  }
  arguments[call.arg_size() + laneParameter] = builder.getInt32(0);

  const auto types = map_to_vector(arguments, [](const Value* value) { return value->getType(); });
  Function& function =
      *Function::Create(FunctionType::get(call.getType(), types, false), outlined.getLinkage(),
                        nameOf(Primitive::serial), outlined.getParent());
  function.setAttributes(outlined.getAttributes());
  function.splice(function.end(), &outlined);
  for (auto [before, after] : zip_first(outlined.args(), function.args()))
    before.replaceAllUsesWith(&after);
  call.replaceAllUsesWith(builder.CreateCall(&function, arguments));
  call.eraseFromParent();
  outlined.eraseFromParent();
}

}  // namespace

bool retriesExchange(BasicBlock& block) {
  Value* result = nullptr;
  if (!match(block.getTerminator(),
             m_Br(m_ExtractValue<1>(m_Value(result)), m_BasicBlock(), m_SpecificBB(&block))))
    return false;
  auto* exchange = dyn_cast<AtomicCmpXchgInst>(result);
  return exchange && exchange->getParent() == &block &&
         isFresh(exchange->getCompareOperand(), *exchange);
}

void outlineRetries(Module& module) {
  SmallVector<BasicBlock*> loops;
  for (Function& function : module)
    for (BasicBlock& block : function)
      if (isRetryLoop(block)) loops.push_back(&block);
  for (BasicBlock* loop : loops) {
    const CodeExtractorAnalysisCache analysis(*loop->getParent());
    const DebugLoc place = loop->getTerminator()->getDebugLoc();
    if (Function* outlined = CodeExtractor(loop).extractCodeRegion(analysis)) {
      cast<CallInst>(outlined->user_back())->setDebugLoc(place);
      addItemParameters(*outlined);
    }
  }
}

}  // namespace weft
