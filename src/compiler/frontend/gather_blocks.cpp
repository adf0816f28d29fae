#include "compiler/frontend/gather_blocks.h"

#include <llvm/IR/InstIterator.h>

#include "compiler/ir/blocks.h"
#include "compiler/ir/rewriting.h"

namespace weft {

using namespace llvm;

namespace {

// The operands: the queue, the flags, the range, three for events, the kernel, the literal, and two
// for local sizes.
struct EnqueueForm {
  const char* name;
  bool hasEvents;
  bool hasLocalSizes;
};

constexpr EnqueueForm enqueueForms[] = {{"__enqueue_kernel_basic", false, false},
                                        {"__enqueue_kernel_basic_events", true, false},
                                        {"__enqueue_kernel_varargs", false, true},
                                        {"__enqueue_kernel_events_varargs", true, true}};

// The operands: a range for some, the kernel, and the literal.
constexpr std::pair<const char*, BlockQuestion> queries[] = {
    {"__get_kernel_work_group_size_impl", BlockQuestion::mostWorkItems},
    {"__get_kernel_preferred_work_group_size_multiple_impl", BlockQuestion::subGroupSize},
    {"__get_kernel_max_sub_group_size_for_ndrange_impl", BlockQuestion::subGroupSize},
    {"__get_kernel_sub_group_count_for_ndrange_impl", BlockQuestion::subGroupsForRange}};

class Gatherer {
 public:
  explicit Gatherer(Module& module) : module_(module) {}

  void run() {
    for (const EnqueueForm& form : enqueueForms)
      replace(form.name,
              [&](IRBuilder<>& builder, CallInst& call) { return enqueue(builder, call, form); });
    for (const auto& query : queries)
      replace(query.first, [&](IRBuilder<>& builder, CallInst& call) {
        const bool hasRange = call.arg_size() == 3;
        return callAskAboutBlock(builder, kernelAt(call, hasRange), query.second,
                                 hasRange ? call.getArgOperand(0) : nullptr);
      });
    for (Function* wrapper : wrappers_) {
      wrapper->replaceAllUsesWith(Constant::getNullValue(wrapper->getType()));
      wrapper->eraseFromParent();
    }
  }

 private:
  void replace(StringRef name, CallReplacement replacement) {
    if (Function* function = module_.getFunction(name))
      replaceCalls(*function, [&](IRBuilder<>& builder, CallInst& call) {
        return isClangs(call) ? replacement(builder, call) : nullptr;
      });
  }

  // A program may have a function of the same name, but cannot pass it a kernel.
  static bool isClangs(const CallInst& call) {
    return any_of(call.args(),
                  [](const Use& use) { return isa<Function>(use->stripPointerCasts()); });
  }

  Value* enqueue(IRBuilder<>& builder, CallInst& call, const EnqueueForm& form) {
    const unsigned kernel = form.hasEvents ? 6 : 3;
    const auto at = [&](unsigned index, bool isThere = true) {
      return isThere ? call.getArgOperand(index) : nullptr;
    };
    return callEnqueueKernel(builder, kernelAt(call, kernel),
                             {.queue = at(0),
                              .range = at(2),
                              .literal = at(kernel + 1),
                              .waitCount = at(3, form.hasEvents),
                              .waitList = at(4, form.hasEvents),
                              .event = at(5, form.hasEvents),
                              .localCount = at(kernel + 2, form.hasLocalSizes),
                              .localSizes = at(kernel + 3, form.hasLocalSizes)});
  }

  // Clang's own kernel only calls the block's body. The literal is the next operand.
  Function& kernelAt(const CallInst& call, unsigned index) {
    auto& wrapper = *cast<Function>(call.getArgOperand(index)->stripPointerCasts());
    wrappers_.insert(&wrapper);
    Function& body = *cast<CallInst>(wrapper.front().front()).getCalledFunction();
    const Value* literal = call.getArgOperand(index + 1)->stripPointerCasts();
    const DataLayout& layout = module_.getDataLayout();
    Type* type = isa<AllocaInst>(literal) ? cast<AllocaInst>(literal)->getAllocatedType()
                                          : cast<GlobalVariable>(literal)->getValueType();
    return blockKernel(body, layout.getTypeAllocSize(type), literal->getPointerAlignment(layout));
  }

  Module& module_;
  SetVector<Function*> wrappers_;
};

}  // namespace

void gatherBlocks(Module& module) {
  Gatherer(module).run();
  for (Function& function : module) {
    if (!function.getName().contains("_block_invoke") || isBlockKernel(function)) continue;
    function.replaceUsesWithIf(Constant::getNullValue(function.getType()),
                               [](const Use& use) { return isa<ConstantExpr>(use.getUser()); });
  }
}

}  // namespace weft
