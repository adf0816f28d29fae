#include "compiler/emit/widen/sub_group_operations.h"

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/emit/widen/fold.h"
#include "compiler/emit/widen/transpose.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/wide_values.h"
#include "compiler/target/instruction_set.h"
#include "support/error.h"

namespace weft {

using namespace llvm;

namespace {

bool isAllTrue(const Value* condition) {
  const auto* constant = dyn_cast<Constant>(condition);
  return constant && constant->isAllOnesValue();
}

class Emitter {
 public:
  Emitter(IRBuilder<>& builder, Value* mask, CpuLevel level)
      : builder_(builder), mask_(mask), lanes_(elementCount(mask->getType())), level_(level) {}

  // For an operand that must be the same in all active lanes, whether or not that was proved.
  Value* firstActive(Value* values) {
    if (Value* value = getSplatValue(values)) return value;
    return builder_.CreateExtractElement(values, firstActiveLane());
  }

  Value* ballot(Value* predicates) {
    Value* votes = builder_.CreateIsNotNull(predicates);
    votes = whereActive(votes, Constant::getNullValue(votes->getType()));
    return builder_.CreateZExt(bitsOf(votes), builder_.getInt64Ty());
  }

  Value* broadcast(Value* values, Value* indices) {
    if (Value* value = getSplatValue(values)) return value;
    Value* index = builder_.CreateAnd(firstActive(indices), lanes_ - 1);
    return builder_.CreateFreeze(builder_.CreateExtractElement(values, index));
  }

  Value* shuffle(Value* values, Value* indices) {
    if (getSplatValue(values)) return values;
    if (getSplatValue(indices)) {
      return builder_.CreateVectorSplat(lanes_, broadcast(values, indices));
    }
    // An inactive lane may be read. Its value is unspecified, but must not poison the reader.
    values = builder_.CreateFreeze(values);
    const auto* constant = dyn_cast<ConstantDataVector>(indices);
    if (!constant) return permute(values, indices);
    return builder_.CreateShuffleVector(values, pattern([&](unsigned lane) {
                                          return constant->getElementAsInteger(lane) % lanes_;
                                        }));
  }

  Value* operandsOf(const Fold& fold, Value* values) {
    return whereActive(values, fold.neutral(values->getType()));
  }

  Value* scanExclusive(const Fold& fold, Value* values) {
    Type* type = values->getType();
    Value* results = fold.shiftUp(fold.scan(values));
    if (fold.identity(type) == fold.neutral(type)) return results;
    Value* first = builder_.CreateZExtOrTrunc(firstActiveLane(), builder_.getInt32Ty());
    Value* lanes = builder_.CreateStepVector(FixedVectorType::get(first->getType(), lanes_));
    Value* isFirst = builder_.CreateICmpEQ(lanes, builder_.CreateVectorSplat(lanes_, first));
    return builder_.CreateSelect(isFirst, fold.identity(type), results);
  }

  // A butterfly: after the step of each stride, both lanes of a pair hold the pair's result.
  Value* reduceClusters(const Fold& fold, Value* values, Value* clusterSize) {
    for (unsigned stride = lanes_ / 2; stride > 0; stride /= 2) {
      Value* needed = builder_.CreateICmpUGT(clusterSize, builder_.getInt32(stride));
      if (needed == builder_.getFalse()) continue;
      Value* partners = builder_.CreateShuffleVector(
          values, pattern([&](unsigned lane) { return lane ^ stride; }));
      values = select(needed, fold.apply(values, partners), values);
    }
    return values;
  }

 private:
  Value* firstActiveLane() {
    if (isAllTrue(mask_)) return builder_.getInt32(0);
    return builder_.CreateBinaryIntrinsic(Intrinsic::cttz, bitsOf(mask_), builder_.getTrue());
  }

  // A shufflevector mask in which each lane reads from `source(lane)`.
  SmallVector<int> pattern(function_ref<unsigned(unsigned)> source) const {
    SmallVector<int> result;
    for (unsigned lane = 0; lane < lanes_; ++lane) result.push_back(source(lane));
    return result;
  }

  Value* select(Value* condition, Value* ifTrue, Value* ifFalse) {
    return isAllTrue(condition) ? ifTrue : builder_.CreateSelect(condition, ifTrue, ifFalse);
  }

  Value* whereActive(Value* values, Value* otherwise) { return select(mask_, values, otherwise); }

  Value* bitsOf(Value* flags) { return builder_.CreateBitCast(flags, builder_.getIntNTy(lanes_)); }

  // Word by word, since a permutation stays within one register.
  Value* permute(Value* values, Value* indices) {
    auto* integers = VectorType::getInteger(cast<VectorType>(values->getType()));
    Type* words = integers->getWithNewBitWidth(32);
    Value* bits = builder_.CreateBitCast(values, integers);
    indices = builder_.CreateZExtOrTrunc(builder_.CreateFreeze(indices), words);
    const auto permuted = [&](Value* part) {
      return builder_.CreateZExtOrTrunc(
          permuteRegisters(builder_.CreateZExtOrTrunc(part, words), indices), integers);
    };
    Value* result = permuted(bits);
    if (integers->getScalarSizeInBits() == 64)
      result = builder_.CreateOr(result,
                                 builder_.CreateShl(permuted(builder_.CreateLShr(bits, 32)), 32));
    return builder_.CreateBitCast(result, values->getType());
  }

  Value* permuteRegisters(Value* words, Value* indices) {
    const unsigned step = std::min(registerBytes(level_) / 4, lanes_);
    SmallVector<Value*, 4> parts;
    for (unsigned target = 0; target < lanes_; target += step) {
      Value* wanted = slice(builder_, indices, target, step);
      Value* positions = builder_.CreateAnd(wanted, step - 1);
      Value*& part = parts.emplace_back();
      for (unsigned first = 0; first < lanes_; first += step) {
        Value* picked = permuteWords(builder_, slice(builder_, words, first, step), positions);
        Value* isHere = builder_.CreateICmpEQ(builder_.CreateAnd(wanted, lanes_ - step),
                                              ConstantInt::get(wanted->getType(), first));
        part = part ? builder_.CreateSelect(isHere, picked, part) : picked;
      }
    }
    return concatenate(builder_, parts);
  }

  IRBuilder<>& builder_;
  Value* mask_;
  unsigned lanes_;
  CpuLevel level_;
};

}  // namespace

Value* emitSubGroupOperation(IRBuilder<>& builder, const CallInst& call, ArrayRef<Value*> operands,
                             Value* mask, CpuLevel level) {
  const Function& callee = *call.getCalledFunction();
  const Primitive primitive = primitiveOf(callee);
  Emitter emitter(builder, mask, level);
  if (isOneOf(primitive, Primitive::anySubGroupFold)) {
    const Fold fold(builder, foldOperatorOf(callee));
    Value* values = emitter.operandsOf(fold, operands[0]);
    if (primitive == Primitive::reduce) return fold.reduce(values);
    if (primitive == Primitive::scanInclusive) return fold.scan(values);
    if (primitive == Primitive::scanExclusive) return emitter.scanExclusive(fold, values);
    if (primitive == Primitive::clusteredReduce)
      return emitter.reduceClusters(fold, values, emitter.firstActive(operands[1]));
  }
  switch (primitive) {
    // Lanes run in lockstep. The call has only kept scalar passes from moving accesses.
    case Primitive::subGroupBarrier: return nullptr;
    case Primitive::yield: return builder.Insert(call.clone());
    case Primitive::ballot: return emitter.ballot(operands[0]);
    case Primitive::broadcast: return emitter.broadcast(operands[0], operands[1]);
    case Primitive::shuffle: return emitter.shuffle(operands[0], operands[1]);
    default: fail(CL_OUT_OF_RESOURCES, "{} cannot be vectorised", callee.getName().str());
  }
}

}  // namespace weft
