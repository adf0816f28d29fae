#include "compiler/plan/compile_time.h"

#include "compiler/analysis/access_form.h"
#include "compiler/analysis/derive_ids.h"
#include "compiler/analysis/parameter_shapes.h"
#include "compiler/emit/widen/region_code.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

// In milliseconds, fitted to generated kernels and to the largest of NPB, Rodinia and applications.
constexpr float perKernel = 5;
constexpr float perInstruction = 0.022F;
constexpr float perBranch = 0.07F;
constexpr float perLoop = 0.4F;
constexpr float perRegion = 0.95F;
constexpr float perCall = 0.07F;  // For each register of lanes.
// These come on top in scalar code: with full effort if it has loops, and for LLVM's vectorisers.
constexpr float perImprovedInstruction = 0.012F;
constexpr float perImprovedLoop = 0.8F;
constexpr float perPackedInstruction = 0.02F;
constexpr float perVectorLoop = 1.5F;
// These come on top in widened code.
constexpr float perRegister = 0.008F;
constexpr float perDivergentBranch = 0.35F;
constexpr float perLaneOfDivision = 0.06F;
constexpr float perLaneOfAtomic = 0.02F;
constexpr float perLaneOfSplitAccess = 0.016F;

// Register allocation grows with the square. At each of these, it takes as long as all the rest.
constexpr float doublingMilliseconds = 2500;
constexpr float doublingMaskedBranches = 800;
constexpr float shareAtLowEffort = 0.55F;
// Without partial packets, only guesses call for a fallback.
constexpr float chanceOfGuesses = 0.6F;

}  // namespace

CompileTime::CompileTime(Function& kernel, const Plan& typical, const VariantKey& key,
                         CpuLevel level)
    : key_(key), level_(level) {
  const Layout layout = {1, 4};
  for (Function& function : *kernel.getParent())
    if (!function.isDeclaration() && &function != &kernel)
      count(function, {layout, std::vector(function.arg_size(), Shape::varying())});
  if (!typical.runsByGroup) {
    count(kernel, shapeOptions(kernel, typical, layout, key));
    return;
  }
  ValueToValueMapTy copies;
  Function& copy = *CloneFunction(&kernel, copies);
  deriveIds(copy, key);
  count(copy, shapeOptions(copy, typical, layout, key));
  copy.eraseFromParent();
}

void CompileTime::count(Function& function, ShapeOptions options) {
  const ShapeAnalysis shapes(function, std::move(options));
  const DataLayout& layout = function.getDataLayout();
  loops_ += shapes.schedule().loops().getLoopsInPreorder().size();
  for (Instruction& instruction : instructions(function)) {
    ++instructions_;
    barriers_ += isBarrier(instruction);
    atomics_ += isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction);
    if (instruction.isTerminator() && instruction.getNumSuccessors() > 1) {
      ++branches_;
      divergentBranches_ += shapes.schedule().isDivergent(*instruction.getParent());
    }
    if (const Value* pointer = getLoadStorePointerOperand(&instruction)) {
      const Item item(getLoadStoreType(&instruction), layout);
      const Shape address = shapes.of(pointer);
      const bool isWhole = address.isRegular()
                               ? address.isUniform() || address.stride == item.bytes() ||
                                     isa<AllocaInst>(getUnderlyingObject(pointer))
                               : level_ == CpuLevel::avx512;
      if (!isWhole) splitElements_ += item.count;
    }
    if (!instruction.getType()->isSized() || shapes.of(&instruction).isRegular()) continue;
    ++varying_[layout.getTypeStoreSize(instruction.getType())];
    divisions_ += instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1));
    calls_ += isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction);
  }
}

float CompileTime::ofForm(unsigned lanes, bool yields) const {
  const float scalar = perInstruction * instructions_ + perBranch * branches_ + perLoop * loops_ +
                       (yields ? perBranch : perRegion) * barriers_ +
                       perCall * calls_ * divideCeil(4 * lanes, registerBytes(level_));
  if (lanes == 1) return scalar;
  float registers = 0;
  for (const auto& [bytes, count] : varying_)
    registers += count * divideCeil(bytes * lanes, registerBytes(level_));
  return scalar + perRegister * registers + perDivergentBranch * divergentBranches_ +
         lanes * (perLaneOfDivision * divisions_ + perLaneOfAtomic * atomics_ +
                  perLaneOfSplitAccess * splitElements_);
}

unsigned CompileTime::milliseconds(const Plan& plan) const {
  const unsigned lanes = plan.layout.lanes();
  float linear = ofForm(lanes, plan.yields);
  if (lanes == 1 && loops_ > 0 && plan.effort == Effort::full)
    linear += perImprovedInstruction * instructions_ + perImprovedLoop * loops_;
  if (plan.packsStatements) linear += perPackedInstruction * instructions_;
  if (plan.vectorizesLoops) linear += perVectorLoop * loops_;
  if (lanes > 1 && !plan.isSingleForm)
    linear += ofForm(plan.fallbackLayout.lanes(), plan.yields) *
              (hasPartialPackets(plan, lanes, key_) ? 1 : chanceOfGuesses);
  const float maskedBranches = lanes > 1 ? divergentBranches_ + divisions_ + atomics_ : 0;
  const float factor = plan.effort == Effort::low ? shareAtLowEffort
                                                  : 1 + linear / doublingMilliseconds +
                                                        maskedBranches / doublingMaskedBranches;
  return static_cast<unsigned>(std::min(perKernel + linear * factor, 1e9F));
}

}  // namespace weft
