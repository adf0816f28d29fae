// In wrapping arithmetic, a sum that has the group id `size` times as often as the local id stays
// the same if the first becomes zero and the second the global id.
#include "compiler/lower/dissolve_groups.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

#include "compiler/ir/item_parameters.h"
#include "compiler/ir/launch_fields.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

// How often a value holds the ids of one dimension.
struct Multiples {
  int64_t group = 0;
  int64_t local = 0;
  bool holdsMore = true;
};

std::optional<int64_t> smallConstant(const Value* value) {
  while (isa<TruncInst, ZExtInst, SExtInst>(value) && value->getType()->getScalarSizeInBits() >= 32)
    value = cast<CastInst>(value)->getOperand(0);
  const auto* constant = dyn_cast<ConstantInt>(value);
  if (!constant || constant->isNegative() || constant->getValue().ugt(limits::workGroupSize))
    return std::nullopt;
  return constant->getZExtValue();
}

// Follows the ids of one dimension until they have come together.
class IdTracer {
 public:
  explicit IdTracer(int64_t size) : size_(size) {}

  // Returns false if anything else is made of them. Adds the instructions that would change.
  bool trace(Function& function, unsigned dimension, SmallVector<Instruction*>& changed) {
    parts_[itemParameter(function, groupIdParameter + dimension)] = {1, 0, false};
    parts_[itemParameter(function, localIdParameter + dimension)] = {0, 1, false};
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function))
      for (Instruction& instruction : *block)
        if (const std::optional<Multiples> result = multiplesIn(instruction)) {
          changed.push_back(&instruction);
          if (result->group != size_ * result->local) parts_[&instruction] = *result;
        }
    return all_of(parts_, [&](const auto& part) {
      return all_of(part.first->uses(), [&](const Use& use) {
        return isPassedOn(use) || multiplesIn(*cast<Instruction>(use.getUser()));
      });
    });
  }

 private:
  // The callee is traced too.
  static bool isPassedOn(const Use& use) {
    const auto* call = dyn_cast<CallInst>(use.getUser());
    return call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration() &&
           use.getOperandNo() + itemParameterCount >= call->arg_size();
  }

  std::optional<Multiples> multiplesIn(const Instruction& instruction) const {
    if (!instruction.getType()->isIntegerTy(32) && !instruction.getType()->isIntegerTy(64))
      return std::nullopt;
    const auto isPart = [&](const Value* operand) { return parts_.contains(operand); };
    if (!isa<CastInst, BinaryOperator>(instruction) || none_of(instruction.operands(), isPart))
      return std::nullopt;
    const Multiples first = parts_.lookup(instruction.getOperand(0));
    if (isa<TruncInst>(instruction)) return first;
    if (isa<ZExtInst, SExtInst>(instruction))
      return isSmall(first) ? std::optional(first) : std::nullopt;
    if (isa<CastInst>(instruction)) return std::nullopt;

    const Multiples second = parts_.lookup(instruction.getOperand(1));
    const bool isFirstPart = isPart(instruction.getOperand(0));
    const std::optional<int64_t> other = smallConstant(instruction.getOperand(isFirstPart ? 1 : 0));
    switch (instruction.getOpcode()) {
      case Instruction::Add:
        return Multiples{first.group + second.group, first.local + second.local};
      case Instruction::Sub:
        return Multiples{first.group - second.group, first.local - second.local};
      case Instruction::Mul:
        return other ? times(isFirstPart ? first : second, *other) : std::nullopt;
      case Instruction::Shl:
        return isFirstPart && other && *other < 16 ? times(first, int64_t{1} << *other)
                                                   : std::nullopt;
      default: return std::nullopt;
    }
  }

  static std::optional<Multiples> times(Multiples value, int64_t factor) {
    if (!isInt<32>(value.group) || !isInt<32>(value.local)) return std::nullopt;
    return Multiples{value.group * factor, value.local * factor, value.holdsMore};
  }

  // Whether it lies between zero and the global id, so that extending it changes nothing.
  bool isSmall(Multiples value) const {
    return !value.holdsMore && value.group <= size_ && value.local <= 1;
  }

  int64_t size_;
  DenseMap<const Value*, Multiples> parts_;
};

bool seesOnlyGlobalIds(Function& function, const Size3& size, SmallVector<Instruction*>& changed) {
  for (unsigned which = linearIdParameter; which < itemParameterCount; ++which)
    if (!all_of(itemParameter(function, which)->users(), IsaPred<CallInst>)) return false;
  for (unsigned dimension = 0; dimension < 3; ++dimension)
    if (!IdTracer(size[dimension]).trace(function, dimension, changed)) return false;
  return true;
}

void substitute(Function& function, const VariantKey& key) {
  IRBuilder<> builder(&function.getEntryBlock().front());
  const LaunchFields launch(builder, itemParameter(function, launchParameter), key);
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    Value* offset = builder.CreateTrunc(launch.globalOffset(dimension), builder.getInt32Ty());
    Value* id =
        builder.CreateSub(itemParameter(function, globalIdParameter + dimension), offset, "",
                          /*HasNUW=*/true, /*HasNSW=*/true);
    const auto isOwn = [](const Use& use) { return !isa<CallInst>(use.getUser()); };
    itemParameter(function, localIdParameter + dimension)->replaceUsesWithIf(id, isOwn);
    itemParameter(function, groupIdParameter + dimension)
        ->replaceUsesWithIf(builder.getInt32(0), isOwn);
  }
}

}  // namespace

bool dissolveGroups(Module& module, const VariantKey& key) {
  SmallVector<Instruction*> changed;
  for (Function& function : module)
    if (!function.isDeclaration() && !seesOnlyGlobalIds(function, *key.localSize, changed))
      return false;
  for (Instruction* instruction : changed) instruction->dropPoisonGeneratingFlags();
  for (Function& function : module)
    if (!function.isDeclaration()) substitute(function, key);
  return true;
}

}  // namespace weft
