#include "compiler/target/lower_dot_products.h"

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/ir/primitives.h"
#include "compiler/ir/rewriting.h"
#include "compiler/ir/wide_values.h"
#include "compiler/target/instruction_set.h"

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

// VNNI takes one unsigned and one signed factor. Flipping the top bits of a factor of the other
// kind moves its bytes by 128, and a second product makes up for that.
Value* ofOneRegister(IRBuilder<>& builder, Value* a, Value* b, StringRef signs) {
  Value* zero = Constant::getNullValue(a->getType());
  if (signs[0] != signs[1])
    return signs[0] == 'u' ? addByteProducts(builder, zero, a, b)
                           : addByteProducts(builder, zero, b, a);
  Value* tops = ConstantInt::get(a->getType(), 0x80808080);
  const auto times = [&](Value* factor) {
    return signs[0] == 'u' ? addByteProducts(builder, zero, a, factor)
                           : addByteProducts(builder, zero, factor, a);
  };
  Value* flipped = times(builder.CreateXor(b, tops));
  return builder.CreateSub(flipped, times(tops));
}

Value* withVnni(IRBuilder<>& builder, CallInst& call, StringRef signs) {
  const unsigned words = elementCount(call.getType());
  const unsigned length = std::min(words, 16U);
  SmallVector<Value*> parts;
  for (unsigned first = 0; first < words; first += length) {
    const auto operand = [&](unsigned i) {
      return slice(builder, builder.CreateFreeze(call.getArgOperand(i)), first, length);
    };
    Value* a = operand(0);
    parts.push_back(ofOneRegister(builder, a, operand(1), signs));
  }
  return concatenate(builder, parts);
}

}  // namespace

void lowerDotProducts(Module& module, CpuExtensions extensions) {
  for (Function& function : make_early_inc_range(module)) {
    if (!isPrimitive(function, Primitive::dotProduct)) continue;
    replaceCalls(function, [&](IRBuilder<>& builder, CallInst& call) {
      const unsigned words = elementCount(call.getType());
      const bool suitsVnni =
          extensions == CpuExtensions::forBytes && words >= 4 && isPowerOf2_32(words);
      return (suitsVnni ? withVnni : dotProduct)(builder, call, memberNameOf(function));
    });
  }
}

}  // namespace weft
