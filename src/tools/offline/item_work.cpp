#include "tools/offline/item_work.h"

#include "compiler/ir/address_space.h"
#include "compiler/ir/loop_analyses.h"
#include "tools/offline/steps.h"

namespace weft {

using namespace llvm;

namespace {

unsigned floatOperationsOf(const Instruction& instruction) {
  const auto* vector = dyn_cast<FixedVectorType>(instruction.getType());
  const unsigned elements = vector ? vector->getNumElements() : 1;
  if (isa<BinaryOperator>(instruction) && instruction.getType()->isFPOrFPVectorTy())
    return elements;
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  switch (call ? call->getIntrinsicID() : Intrinsic::not_intrinsic) {
    case Intrinsic::fma:
    case Intrinsic::fmuladd: return 2 * elements;
    case Intrinsic::sqrt: return elements;
    default: return 0;
  }
}

void addAccesses(const Instruction& instruction, double times, ItemWork& work) {
  const auto add = [&](double& total, const Value* pointer, uint64_t bytes) {
    const unsigned space = pointer->getType()->getPointerAddressSpace();
    if (space != privateSpace && space != localSpace) total += times * bytes;
  };
  const auto sizeOf = [&](const Value* value) {
    return instruction.getDataLayout().getTypeStoreSize(value->getType()).getFixedValue();
  };
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    add(work.bytesRead, load->getPointerOperand(), sizeOf(load));
  } else if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
    add(work.bytesWritten, store->getPointerOperand(), sizeOf(store->getValueOperand()));
  } else if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    add(work.bytesRead, update->getPointerOperand(), sizeOf(update));
    add(work.bytesWritten, update->getPointerOperand(), sizeOf(update));
  } else if (const auto* block = dyn_cast<MemIntrinsic>(&instruction)) {
    const auto* length = dyn_cast<ConstantInt>(block->getLength());
    const uint64_t bytes = length ? length->getZExtValue() : 0;
    add(work.bytesWritten, block->getRawDest(), bytes);
    if (const auto* copy = dyn_cast<MemTransferInst>(block))
      add(work.bytesRead, copy->getRawSource(), bytes);
  }
}

class Counter {
 public:
  explicit Counter(Function& kernel) : kernel_(kernel) {}

  std::optional<ItemWork> count(const KernelInfo& info, std::string_view block) {
    std::map<unsigned, uint64_t> integers;
    for (const auto [index, argument] : enumerate(info.arguments))
      if (argument.kind == ArgumentKind::value && kernel_.getArg(index)->getType()->isIntegerTy() &&
          argument.offset + argument.size <= block.size())
        std::memcpy(&integers[index], &block[argument.offset],
                    std::min(argument.size, sizeof(uint64_t)));
    const auto [known, isNew] = byIntegers_.try_emplace(integers);
    if (!isNew) return known->second;

    ValueToValueMapTy constants;
    for (const auto& [index, value] : integers)
      constants[kernel_.getArg(index)] = ConstantInt::get(kernel_.getArg(index)->getType(), value);
    Function* copy = CloneFunction(&kernel_, constants);
    known->second = workOf(*copy);
    copy->eraseFromParent();
    return known->second;
  }

 private:
  std::optional<ItemWork> workOf(Function& function) {
    LoopAnalyses analyses(function);
    ItemWork work;
    for (BasicBlock& block : function) {
      double times = 1;
      for (const Loop* loop = analyses.loops.getLoopFor(&block); loop; loop = loop->getParentLoop())
        times *= analyses.evolution.getSmallConstantTripCount(loop);
      if (times == 0) return std::nullopt;
      for (const Instruction& instruction : block) {
        work.floatOperations += times * floatOperationsOf(instruction);
        addAccesses(instruction, times, work);
        const auto* call = dyn_cast<CallInst>(&instruction);
        if (!call || call->getCalledFunction()->isDeclaration()) continue;
        const std::optional<ItemWork> called = workOfCallee(*call->getCalledFunction());
        if (!called) return std::nullopt;
        work.floatOperations += times * called->floatOperations;
        work.bytesRead += times * called->bytesRead;
        work.bytesWritten += times * called->bytesWritten;
      }
    }
    return work;
  }

  std::optional<ItemWork> workOfCallee(Function& callee) {
    const auto [known, isNew] = byCallee_.try_emplace(&callee);
    if (isNew) known->second = workOf(callee);
    return known->second;
  }

  Function& kernel_;
  std::map<std::map<unsigned, uint64_t>, std::optional<ItemWork>> byIntegers_;
  std::map<const Function*, std::optional<ItemWork>> byCallee_;
};

}  // namespace

std::vector<std::optional<ItemWork>> countWork(const KernelChoice& choice,
                                               std::span<const std::string_view> argumentBlocks) {
  std::vector<std::optional<ItemWork>> counts;
  withCompilation(choice, [&](Compilation& job) {
    job.key.smallArguments.clear();
    analyse(job);
    Counter counter(job.function());
    for (const std::string_view block : argumentBlocks)
      counts.push_back(counter.count(job.info(), block));
  });
  return counts;
}

}  // namespace weft
