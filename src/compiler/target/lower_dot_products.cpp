#include "compiler/target/lower_dot_products.h"

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/ir/primitives.h"
#include "compiler/ir/rewriting.h"
#include "compiler/ir/wide_values.h"

namespace weft {

using namespace llvm;

namespace {

// `signs` has an 's' or a 'u' for each operand.
Value* dotProduct(IRBuilder<>& builder, CallInst& call, StringRef signs) {
  const unsigned words = elementCount(call.getType());
  // The upper or the lower byte of each half of each word.
  const auto bytes = [&](unsigned operand, bool areUpper) {
    Value* halves = builder.CreateBitCast(call.getArgOperand(operand),
                                          FixedVectorType::get(builder.getInt16Ty(), 2 * words));
    if (!areUpper) halves = builder.CreateShl(halves, 8);
    halves = signs[operand] == 's' ? builder.CreateAShr(halves, 8) : builder.CreateLShr(halves, 8);
    return builder.CreateSExt(halves, halves->getType()->getWithNewBitWidth(32));
  };
  const auto sumsOfPairs = [&](bool areUpper) {
    Value* first = bytes(0, areUpper);
    Value* products = builder.CreateMul(first, bytes(1, areUpper));
    Value* even = builder.CreateShuffleVector(products, createStrideMask(0, 2, words));
    return builder.CreateAdd(even,
                             builder.CreateShuffleVector(products, createStrideMask(1, 2, words)));
  };
  Value* lower = sumsOfPairs(false);
  return builder.CreateBitCast(builder.CreateAdd(lower, sumsOfPairs(true)), call.getType());
}

}  // namespace

void lowerDotProducts(Module& module) {
  for (Function& function : make_early_inc_range(module)) {
    if (!isPrimitive(function, Primitive::dotProduct)) continue;
    replaceCalls(function, [&](IRBuilder<>& builder, CallInst& call) {
      return dotProduct(builder, call, memberNameOf(function));
    });
  }
}

}  // namespace weft
