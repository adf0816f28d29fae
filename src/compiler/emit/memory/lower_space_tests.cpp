#include "compiler/emit/memory/lower_space_tests.h"

#include "compiler/ir/item_parameters.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/rewriting.h"

namespace weft {

using namespace llvm;

void lowerSpaceTests(Module& module, uint64_t privateBegin, uint64_t privateEnd) {
  const auto offsetOf = [](IRBuilder<>& builder, Value* pointer) {
    Value* scratch = itemParameter(*builder.GetInsertBlock()->getParent(), scratchParameter);
    Value* start = builder.CreatePtrToInt(scratch, builder.getInt64Ty());
    return builder.CreateSub(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), start);
  };
  const auto isPrivate = [&](IRBuilder<>& builder, CallInst& call) {
    Value* offset = offsetOf(builder, call.getArgOperand(0));
    return builder.CreateICmpULT(builder.CreateSub(offset, builder.getInt64(privateBegin)),
                                 builder.getInt64(privateEnd - privateBegin));
  };
  if (Function* test = module.getFunction(nameOf(Primitive::isPrivate)))
    replaceCalls(*test, isPrivate);
  const auto isLocal = [&](IRBuilder<>& builder, CallInst& call) {
    Value* size = offsetOf(builder, itemParameter(*call.getFunction(), scratchEndParameter));
    Value* isInScratch = builder.CreateICmpULT(offsetOf(builder, call.getArgOperand(0)), size);
    return builder.CreateAnd(isInScratch, builder.CreateNot(isPrivate(builder, call)));
  };
  if (Function* test = module.getFunction(nameOf(Primitive::isLocal))) replaceCalls(*test, isLocal);
}

}  // namespace weft
