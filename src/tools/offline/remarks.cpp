#include "tools/offline/remarks.h"

#include "compiler/analysis/access_form.h"
#include "compiler/emit/widen/region_code.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/primitives.h"
#include "tools/offline/irregularity.h"

namespace weft {

using namespace llvm;

namespace {

struct Remark {
  std::string text;
  bool isObstacle = false;  // It costs much of what vectors gain.
};

std::optional<Remark> onAccess(Instruction& access, const ShapeAnalysis& shapes, CpuLevel level) {
  const Value* pointer = getLoadStorePointerOperand(&access);
  const bool isLoad = isa<LoadInst>(access);
  const char* kind = isLoad ? "load" : "store";
  const Shape shape = shapes.of(pointer);
  // These are the compiler's own: the sizes of the launch, and the state of the group.
  if (shape.isUniform() && getLoadStoreAddressSpace(&access) == privateSpace) return std::nullopt;
  if (shape.isUniform()) return Remark{fmt::format("one {} for all lanes", kind)};
  if (isLoad && shape.isUniformInRows()) return Remark{"one load for each row of lanes"};

  const Item item(getLoadStoreType(&access), access.getDataLayout());
  const std::string run =
      shape.stride == item.bytes()
          ? fmt::format("vector {}", kind)
          : fmt::format("vector {}s and shuffles, for a stride of {} bytes", kind, shape.stride);
  switch (accessForm(access, shapes, level, shapes.schedule().hasAllLanes(*access.getParent()))) {
    case AccessForm::runs: return Remark{run};
    case AccessForm::likelyRuns:
      return Remark{run + ", wherever a test finds the addresses in order"};
    case AccessForm::swappedRuns: return Remark{fmt::format("vector {} and a permutation", kind)};
    case AccessForm::columns: return Remark{fmt::format("vector {}s and a transposition", kind)};
    case AccessForm::pattern: return Remark{fmt::format("masked vector {}s and shuffles", kind)};
    case AccessForm::chunks:
      return Remark{"vector loads and shuffles, wherever all lanes are active"};
    case AccessForm::table: return Remark{"permutations of a small table"};
    case AccessForm::windows:
      return Remark{
          "two vector loads and a permutation, wherever a test finds the addresses close"};
    default: break;
  }
  // Neighbouring fields or elements have been joined into one access by now.
  const std::string amount = item.count > 1 ? fmt::format(" of {} elements each", item.count) : "";
  return Remark{fmt::format("{}{}: {}", isLoad ? "gather" : "scatter", amount,
                            whyScattered(*pointer, shapes)),
                true};
}

std::optional<Remark> onBranch(const BasicBlock& block, const Schedule& schedule) {
  if (!schedule.isDivergent(block)) return std::nullopt;
  const Loop* loop = schedule.loops().getLoopFor(&block);
  if (loop && loop->isLoopExiting(&block))
    return Remark{"divergent loop: lanes that are done wait for the last", true};
  return Remark{"divergent branch: each side runs under a mask"};
}

std::optional<Remark> onInstruction(Instruction& instruction, const ShapeAnalysis& shapes,
                                    CpuLevel level) {
  if (instruction.isTerminator()) return onBranch(*instruction.getParent(), shapes.schedule());
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
      update && shapes.of(update->getPointerOperand()).isUniform())
    return Remark{"atomic on one address for all lanes"};
  if ((instruction.isAtomic() && !isa<FenceInst>(instruction)) ||
      callsPrimitive(instruction, Primitive::serial))
    return Remark{"atomic: one lane at a time", true};
  if (callsPrimitive(instruction, Primitive::anyHost))
    return Remark{"call of the driver: one lane at a time", true};
  if (isa<LoadInst, StoreInst>(instruction)) return onAccess(instruction, shapes, level);
  return std::nullopt;
}

// Ids and addresses that step evenly are kept as scalars.
bool staysScalar(const Instruction& instruction, const ShapeAnalysis& shapes) {
  if (!instruction.getType()->isVoidTy()) return shapes.of(&instruction).isRegular();
  return all_of(instruction.operands(),
                [&](const Use& use) { return isa<BasicBlock>(use) || shapes.of(use).isUniform(); });
}

class Remarker {
 public:
  Remarker(const Plan& plan, CpuLevel level, Listing& listing)
      : level_(level), listing_(listing), plan_(plan) {}

  void visit(Function& function, const ShapeAnalysis& shapes) {
    for (Instruction& instruction : instructions(function)) {
      listing_.setWidth(instruction, staysScalar(instruction, shapes) ? 1 : plan_.layout.lanes());
      if (Function* callee = widenedCallee(instruction))
        visitCallee(*callee, cast<CallInst>(instruction), shapes);
      else if (const std::optional<Remark> remark = onInstruction(instruction, shapes, level_))
        note(instruction, *remark, depthOf(instruction, shapes));
    }
  }

  const std::string& chiefObstacle() const { return chiefObstacle_; }

 private:
  // The first call stands for all, as most pass the same shapes.
  void visitCallee(Function& callee, const CallInst& call, const ShapeAnalysis& shapes) {
    if (!visited_.insert(&callee).second) return;
    ShapeOptions options{shapes.layout(), {}, shapes.options().hasSmallBuffers};
    for (const Value* argument : call.args()) options.parameters.push_back(shapes.of(argument));
    const unsigned outer = std::exchange(depthOfCall_, depthOf(call, shapes));
    visit(callee, ShapeAnalysis(callee, options));
    depthOfCall_ = outer;
  }

  unsigned depthOf(const Instruction& instruction, const ShapeAnalysis& shapes) const {
    return depthOfCall_ + shapes.schedule().loops().getLoopDepth(instruction.getParent());
  }

  void note(const Instruction& instruction, const Remark& remark, unsigned depth) {
    const bool isScalar = plan_.layout.lanes() == 1 || plan_.interleavesLanes;
    // Where nothing else is in the way, branches are what keeps a kernel scalar.
    const bool isInTheWay = remark.isObstacle || (isScalar && instruction.isTerminator());
    if (const std::tuple rank(remark.isObstacle, nearestPlaceOf(instruction) != nullptr, depth);
        isInTheWay && (chiefObstacle_.empty() || rank > chiefRank_)) {
      chiefRank_ = rank;
      chiefObstacle_ = fmt::format(
          "{} the {}{}.", isScalar ? "Vectors would be slowed by" : "It is slowed by",
          remark.text.substr(0, remark.text.find(':')), onLine(nearestPlaceOf(instruction)));
    }
    if (isScalar) {
      if (isInTheWay) listing_.remark(instruction, "(if packed) " + remark.text);
    } else if (remark.isObstacle || placeOf(instruction)) {
      listing_.remark(instruction, remark.text);
    }
  }

  CpuLevel level_;
  Listing& listing_;
  const Plan& plan_;
  SmallPtrSet<const Function*, 8> visited_;
  unsigned depthOfCall_ = 0;
  std::string chiefObstacle_;
  std::tuple<bool, bool, unsigned> chiefRank_;
};

}  // namespace

std::string remarkOnRegions(const Regions& regions, const Plan& plan, const VariantKey& key,
                            CpuLevel level, Listing& listing) {
  Remarker remarker(plan, level, listing);
  for (const Region& region : regions.regions) {
    Function& function = *region.function;
    if (plan.layout.lanes() == 1) {
      const Layout oneRegister = {1, registerBytes(level) / 4};
      remarker.visit(function, {function, shapeOptions(function, plan, oneRegister, key)});
    } else {
      remarker.visit(function,
                     *prepareMainForm(function, plan, key, level, regions.regions.size() == 1));
    }
  }
  return remarker.chiefObstacle();
}

void remarkOnVectorLoops(Module& module, Listing& listing) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    const LoopInfo loops{DominatorTree(function)};
    for (Instruction& instruction : instructions(function)) {
      const Loop* loop = loops.getLoopFor(instruction.getParent());
      if (!loop || !getBooleanLoopAttribute(loop, "llvm.loop.isvectorized")) continue;
      const Value* value = isa<StoreInst>(instruction) ? instruction.getOperand(0) : &instruction;
      if (const auto* vector = dyn_cast<FixedVectorType>(value->getType()))
        listing.setWidth(instruction, vector->getNumElements());
    }
  }
}

}  // namespace weft
