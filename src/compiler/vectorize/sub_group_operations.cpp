#include "compiler/vectorize/sub_group_operations.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/VectorUtils.h>

#include "compiler/primitives.h"
#include "support/cpu_level.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

constexpr unsigned lanes = limits::subGroupSize;

// A primitive is named __weft_sub_group_<kind>[.<OpenCL C type>[.<operator>]].
struct Name {
  explicit Name(const CallInst& call) {
    StringRef rest = call.getCalledFunction()->getName().drop_front(subGroupPrefix.size());
    std::tie(kind, rest) = rest.split('.');
    std::tie(type, operation) = rest.split('.');
  }

  StringRef kind, type, operation;
};

// The operator of a reduction or a scan.
class Operator {
 public:
  Operator(const Name& name, Type* vectorType) {
    const bool isFloat = vectorType->isFPOrFPVectorTy();
    const bool isMin = name.operation == "min";
    if (!isMin && name.operation != "max") {
      opcode_ = StringSwitch<Instruction::BinaryOps>(name.operation)
                    .Case("add", isFloat ? Instruction::FAdd : Instruction::Add)
                    .Case("mul", isFloat ? Instruction::FMul : Instruction::Mul)
                    .Case("and", Instruction::And)
                    .Case("or", Instruction::Or)
                    .Default(Instruction::Xor);
      identity_ = ConstantExpr::getBinOpIdentity(opcode_, vectorType, false, /*NSZ=*/true);
    } else if (isFloat) {
      intrinsic_ = isMin ? Intrinsic::minnum : Intrinsic::maxnum;
      identity_ = ConstantFP::getInfinity(vectorType, /*Negative=*/!isMin);
    } else {
      if (name.type.starts_with("u")) {
        intrinsic_ = isMin ? Intrinsic::umin : Intrinsic::umax;
      } else {
        intrinsic_ = isMin ? Intrinsic::smin : Intrinsic::smax;
      }
      identity_ = ConstantExpr::getIntrinsicIdentity(intrinsic_, vectorType);
    }
  }

  Constant* identity() const { return identity_; }

  Value* apply(IRBuilder<>& builder, Value* a, Value* b) const {
    return intrinsic_ ? builder.CreateBinaryIntrinsic(intrinsic_, a, b)
                      : builder.CreateBinOp(opcode_, a, b);
  }

 private:
  Instruction::BinaryOps opcode_ = Instruction::BinaryOpsEnd;
  Intrinsic::ID intrinsic_ = Intrinsic::not_intrinsic;
  Constant* identity_;
};

// A shufflevector mask in which each lane reads from `source(lane)`.
SmallVector<int, lanes> pattern(function_ref<unsigned(unsigned)> source) {
  SmallVector<int, lanes> result;
  for (unsigned lane = 0; lane < lanes; ++lane) result.push_back(source(lane));
  return result;
}

bool isAllTrue(const Value* condition) {
  const auto* constant = dyn_cast<Constant>(condition);
  return constant && constant->isAllOnesValue();
}

class Emitter {
 public:
  Emitter(IRBuilder<>& builder, Value* mask) : builder_(builder), mask_(mask) {}

  // For an operand that must be the same in all active lanes, whether or not that was proved.
  Value* firstActive(Value* values) {
    if (Value* value = getSplatValue(values)) return value;
    Value* lane = isAllTrue(mask_) ? builder_.getInt32(0)
                                   : builder_.CreateBinaryIntrinsic(Intrinsic::cttz, bitsOf(mask_),
                                                                    builder_.getTrue());
    return builder_.CreateExtractElement(values, lane);
  }

  Value* ballot(Value* predicates) {
    Value* votes = builder_.CreateIsNotNull(predicates);
    votes = whereActive(votes, Constant::getNullValue(votes->getType()));
    return builder_.CreateZExt(bitsOf(votes), builder_.getInt32Ty());
  }

  Value* broadcast(Value* values, Value* indices) {
    if (Value* value = getSplatValue(values)) return value;
    Value* index = builder_.CreateAnd(firstActive(indices), lanes - 1);
    return builder_.CreateFreeze(builder_.CreateExtractElement(values, index));
  }

  Value* shuffle(Value* values, Value* indices) {
    if (getSplatValue(values)) return values;
    if (getSplatValue(indices)) {
      return builder_.CreateVectorSplat(lanes, broadcast(values, indices));
    }
    // An inactive lane may be read. Its value is unspecified, but must not poison the reader.
    values = builder_.CreateFreeze(values);
    const auto* constant = dyn_cast<ConstantDataVector>(indices);
    if (!constant) return permute(values, indices);
    return builder_.CreateShuffleVector(values, pattern([&](unsigned lane) {
                                          return constant->getElementAsInteger(lane) % lanes;
                                        }));
  }

  Value* reduce(const Operator& operation, Value* values) {
    Value* all = reduceClusters(operation, values, builder_.getInt32(lanes));
    return builder_.CreateExtractElement(all, uint64_t{0});
  }

  // A butterfly: after the step of each stride, both lanes of a pair hold the pair's result.
  Value* reduceClusters(const Operator& operation, Value* values, Value* clusterSize) {
    values = whereActive(values, operation.identity());
    for (unsigned stride = lanes / 2; stride > 0; stride /= 2) {
      Value* needed = builder_.CreateICmpUGT(clusterSize, builder_.getInt32(stride));
      if (needed == builder_.getFalse()) continue;
      Value* partners = builder_.CreateShuffleVector(
          values, pattern([&](unsigned lane) { return lane ^ stride; }));
      values = select(needed, operation.apply(builder_, values, partners), values);
    }
    return values;
  }

  // Each step doubles the run of lanes that a lane's value covers.
  Value* scan(const Operator& operation, Value* values, bool inclusive) {
    const auto shiftedUp = [&](unsigned distance) {
      return builder_.CreateShuffleVector(operation.identity(), values, pattern([&](unsigned lane) {
                                            return lanes + lane - distance;
                                          }));
    };
    values = whereActive(values, operation.identity());
    for (unsigned distance = 1; distance < lanes; distance *= 2) {
      values = operation.apply(builder_, shiftedUp(distance), values);
    }
    return inclusive ? values : shiftedUp(1);
  }

 private:
  Value* select(Value* condition, Value* ifTrue, Value* ifFalse) {
    return isAllTrue(condition) ? ifTrue : builder_.CreateSelect(condition, ifTrue, ifFalse);
  }

  Value* whereActive(Value* values, Value* otherwise) { return select(mask_, values, otherwise); }

  Value* bitsOf(Value* flags) { return builder_.CreateBitCast(flags, builder_.getIntNTy(lanes)); }

  // LLVM has no shuffle with variable indices. Its back end makes one of a vector that is picked
  // element by element, but only within one register; a longer source would go through the stack.
  Value* permute(Value* values, Value* indices) {
    auto* original = cast<VectorType>(values->getType());
    auto* integers = VectorType::getInteger(original);
    values = builder_.CreateBitCast(values, integers);
    indices = builder_.CreateZExtOrTrunc(builder_.CreateFreeze(indices), integers);
    const unsigned step =
        std::min(lanes, registerBytes(cpuLevel()) * 8 / integers->getScalarSizeInBits());
    Value* positions = builder_.CreateAnd(indices, step - 1);
    Value* registers = builder_.CreateAnd(indices, lanes - step);

    Value* result = nullptr;
    for (unsigned first = 0; first < lanes; first += step) {
      Value* source = builder_.CreateShuffleVector(values, createSequentialMask(first, step, 0));
      Value* picked = PoisonValue::get(integers);
      for (unsigned lane = 0; lane < lanes; ++lane) {
        Value* position = builder_.CreateExtractElement(positions, lane);
        Value* element = builder_.CreateExtractElement(source, position);
        picked = builder_.CreateInsertElement(picked, element, lane);
      }
      if (result) {
        Value* wanted = builder_.CreateICmpEQ(registers, ConstantInt::get(integers, first));
        picked = builder_.CreateSelect(wanted, picked, result);
      }
      result = picked;
    }
    return builder_.CreateBitCast(result, original);
  }

  IRBuilder<>& builder_;
  Value* mask_;
};

}  // namespace

bool hasUniformResult(const CallInst& call) {
  return is_contained<StringRef>({"ballot", "broadcast", "reduce"}, Name(call).kind);
}

Value* emitSubGroupOperation(IRBuilder<>& builder, const CallInst& call, ArrayRef<Value*> operands,
                             Value* mask) {
  const Name name(call);
  // Lanes run in lockstep. The call has done its job by keeping scalar passes from moving accesses.
  if (name.kind == "barrier") return nullptr;

  Emitter emitter(builder, mask);
  if (name.kind == "ballot") return emitter.ballot(operands[0]);
  if (name.kind == "broadcast") return emitter.broadcast(operands[0], operands[1]);
  if (name.kind == "shuffle") return emitter.shuffle(operands[0], operands[1]);

  const Operator operation(name, operands[0]->getType());
  if (name.kind == "reduce") return emitter.reduce(operation, operands[0]);
  if (name.kind == "clustered_reduce") {
    Value* clusterSize = emitter.firstActive(operands[1]);
    return emitter.reduceClusters(operation, operands[0], clusterSize);
  }
  return emitter.scan(operation, operands[0], name.kind == "scan_inclusive");
}

}  // namespace weft
