#include "compiler/lower/bind_arguments.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/item_parameters.h"

namespace weft {

using namespace llvm;

namespace {

// In elements. Lanes that lie further apart would not take whole vectors anyway.
constexpr uint64_t longestStride = 4;

using Values = SmallSetVector<Value*, 16>;

// Adds the instructions that use them, as far as `admits` allows.
void addUsers(Values& values, function_ref<bool(Instruction&)> admits) {
  for (size_t i = 0; i < values.size(); ++i)
    for (User* user : values[i]->users())
      if (!values.contains(user) && admits(*cast<Instruction>(user))) values.insert(user);
}

bool leadsToAddress(Instruction& instruction) {
  Values results;
  results.insert(&instruction);
  addUsers(results, [](Instruction& user) { return !user.mayReadOrWriteMemory(); });
  return any_of(results, [](const Value* value) { return isa<GetElementPtrInst>(value); });
}

// An integer that is an argument, or is taken straight from one.
struct Part {
  Value* value;
  uint64_t offset;
};

void addFields(Value& address, uint64_t offset, SmallVectorImpl<Part>& parts) {
  for (User* user : address.users()) {
    if (isa<LoadInst>(user)) parts.push_back({user, offset});
    auto* field = dyn_cast<GetElementPtrInst>(user);
    APInt distance(64, 0);
    if (field && field->accumulateConstantOffset(field->getDataLayout(), distance))
      addFields(*field, offset + distance.getZExtValue(), parts);
  }
}

SmallVector<Part> partsOf(Argument& parameter) {
  const Type* type = parameter.getType();
  if (type->isIntegerTy()) return {{&parameter, 0}};
  SmallVector<Part> parts;
  if (type->isPointerTy() && parameter.onlyReadsMemory()) addFields(parameter, 0, parts);
  for (User* user : parameter.users())
    if (const auto* component = dyn_cast<ExtractElementInst>(user))
      if (const auto* index = dyn_cast<ConstantInt>(component->getIndexOperand()))
        parts.push_back({user, index->getZExtValue() * type->getScalarSizeInBits() / 8});
  return parts;
}

class Binder {
 public:
  Binder(Function& kernel, ArrayRef<SmallArgument> offered)
      : kernel_(kernel), loops_(DominatorTree(kernel)) {
    for (const SmallArgument argument : offered)
      for (const auto [value, offset] : partsOf(*kernel.getArg(argument.index))) {
        Type* type = value->getType();
        const uint32_t bytes = divideCeil(type->getScalarSizeInBits(), 8);
        if (offset != argument.offset || !type->isIntegerTy() || bytes > argument.bytes ||
            !isUIntN(type->getScalarSizeInBits(), argument.value))
          continue;
        known_.push_back({value, {argument.index, argument.value, argument.offset, bytes}});
        constants_[value] = ConstantInt::get(type, argument.value);
        fixed_.insert(value);
      }
    addUsers(fixed_, [&](Instruction& user) { return fold(user); });

    for (unsigned which = globalIdParameter; which < itemParameterCount; ++which)
      if (which < groupIdParameter || which >= linearIdParameter)
        moving_.insert(itemParameter(kernel, which));
    for (const Loop* loop : loops_.getLoopsInPreorder())
      for (PHINode& phi : loop->getHeader()->phis()) moving_.insert(&phi);
    addUsers(moving_, [](Instruction&) { return true; });
  }

  std::vector<SmallArgument> run() {
    Values needed;
    for (Value* value : fixed_)
      if (any_of(value->uses(), [&](const Use& use) { return shapesCode(use); }))
        needed.insert(value);
    for (size_t i = 0; i < needed.size(); ++i)
      if (auto* instruction = dyn_cast<Instruction>(needed[i]))
        for (Value* operand : instruction->operands()) needed.insert(operand);

    std::vector<SmallArgument> bound;
    for (const auto& [value, argument] : known_)
      if (needed.contains(value)) {
        value->replaceAllUsesWith(constants_[value]);
        bound.push_back(argument);
      }
    return bound;
  }

 private:
  bool fold(Instruction& instruction) {
    if (!isa<BinaryOperator, CastInst, CmpInst, SelectInst, MinMaxIntrinsic>(instruction))
      return false;
    SmallVector<Constant*> operands;
    for (Value* operand : instruction.operands())
      operands.push_back(isa<Constant>(operand) ? cast<Constant>(operand)
                                                : constants_.lookup(operand));
    if (is_contained(operands, nullptr)) return false;
    Constant* result = ConstantFoldInstOperands(&instruction, operands, kernel_.getDataLayout());
    if (!isa_and_nonnull<ConstantInt>(result)) return false;
    constants_[&instruction] = result;
    return true;
  }

  bool shapesCode(const Use& use) const {
    auto& user = *cast<Instruction>(use.getUser());
    if (!isa<BinaryOperator>(user)) return false;
    const Value* other = user.getOperand(1 - use.getOperandNo());
    if (!moving_.contains(const_cast<Value*>(other))) return false;
    const uint64_t size =
        cast<ConstantInt>(constants_.lookup(use))->getValue().abs().getLimitedValue();
    const Loop* loop = loops_.getLoopFor(user.getParent());
    const auto isStride = [&] { return size <= longestStride && leadsToAddress(user); };
    switch (user.getOpcode()) {
      case Instruction::Mul: return isStride();
      case Instruction::Add: return isStepOf(user, other, loop) && isStride();
      default: return user.isIntDivRem() && use.getOperandNo() == 1 && size != 0;
    }
  }

  static bool isStepOf(const Instruction& sum, const Value* counter, const Loop* loop) {
    const auto* phi = dyn_cast<PHINode>(counter);
    return loop && phi && phi->getParent() == loop->getHeader() &&
           is_contained(phi->incoming_values(), &sum);
  }

  Function& kernel_;
  LoopInfo loops_;
  SmallVector<std::pair<Value*, SmallArgument>> known_;
  Values fixed_;  // What comes from small arguments alone.
  DenseMap<const Value*, Constant*> constants_;
  Values moving_;  // What differs between work-items, or between the trips of a loop.
};

}  // namespace

std::vector<SmallArgument> bindArguments(Function& kernel, ArrayRef<SmallArgument> offered) {
  return Binder(kernel, offered).run();
}

}  // namespace weft
