#include "compiler/lower/lower_work_items.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/ir/item_parameters.h"
#include "compiler/ir/launch_fields.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/reachability.h"
#include "compiler/ir/rewriting.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

// "get_local_id" for "_Z12get_local_idj", and empty for anything that is not such a declaration.
StringRef queryName(const Function& function) {
  const StringRef name = sourceName(function);
  return function.isDeclaration() && name.starts_with("get_") ? name : StringRef();
}

class Answers {
 public:
  Answers(CallInst& call, const VariantKey& key, unsigned subGroupSize)
      : call_(call),
        key_(key),
        subGroupSize_(subGroupSize),
        builder_(&call),
        launch_(builder_, itemParameter(*call.getFunction(), launchParameter), key) {}

  Value* to(StringRef query) {
    Value* answer = call_.arg_empty() ? plain(query) : byDimension(query);
    return builder_.CreateZExtOrTrunc(answer, call_.getType());
  }

 private:
  Value* item(unsigned which) {
    return builder_.CreateZExt(itemParameter(*call_.getFunction(), which), builder_.getInt64Ty());
  }

  Value* byDimension(StringRef query) {
    const bool isSize = !query.ends_with("_id") && query != "get_global_offset";
    Value* answer = builder_.getInt64(isSize ? 1 : 0);
    Value* asked = call_.getArgOperand(0);
    for (unsigned dimension = 0; dimension < 3; ++dimension) {
      Value* isAsked = builder_.CreateICmpEQ(asked, builder_.getInt32(dimension));
      if (isAsked == builder_.getTrue()) return inDimension(query, dimension);
      if (isAsked != builder_.getFalse())
        answer = builder_.CreateSelect(isAsked, inDimension(query, dimension), answer);
    }
    return answer;
  }

  Value* inDimension(StringRef query, unsigned dimension) {
    if (query == "get_global_id") return item(globalIdParameter + dimension);
    if (query == "get_group_id") return groupId(dimension);
    if (query == "get_local_id") return localId(dimension);
    if (query == "get_global_size") return launch_.globalSize(dimension);
    if (query == "get_global_offset") return launch_.globalOffset(dimension);
    if (query == "get_num_groups") return launch_.groupCount(dimension);
    if (query == "get_local_size") return launch_.localSize(dimension);
    return launch_.enqueuedLocalSize(dimension);
  }

  Value* plain(StringRef query) {
    if (query == "get_work_dim") return launch_.dimensions();
    if (query == "get_kernel_instance") return launch_.instance();
    if (query == "get_global_linear_id") return globalLinearId();
    if (query == "get_local_linear_id") return localLinearId();
    if (query == "get_sub_group_id") return item(packetParameter);
    if (query == "get_sub_group_local_id") return item(laneParameter);
    if (query == "get_sub_group_size") return subGroupSize();
    if (query == "get_num_sub_groups") return subGroupsIn(launch_.groupSize());
    if (query == "get_enqueued_num_sub_groups") return subGroupsIn(launch_.enqueuedGroupSize());
    return fullSubGroup();
  }

  Value* sinceOffset(unsigned dimension) {
    return builder_.CreateNUWSub(item(globalIdParameter + dimension),
                                 launch_.globalOffset(dimension));
  }

  Value* groupId(unsigned dimension) {
    if (!key_.fusesGroups) return item(groupIdParameter + dimension);
    return builder_.CreateUDiv(sinceOffset(dimension), launch_.localSize(dimension));
  }

  Value* localId(unsigned dimension) {
    if (!key_.fusesGroups) return item(localIdParameter + dimension);
    return builder_.CreateURem(sinceOffset(dimension), launch_.localSize(dimension));
  }

  Value* localLinearId() {
    if (!key_.fusesGroups) return item(linearIdParameter);
    Value* id = builder_.getInt64(0);
    for (const unsigned dimension : {2, 1, 0}) {
      Value* before = builder_.CreateMul(id, launch_.localSize(dimension));
      id = builder_.CreateAdd(before, localId(dimension));
    }
    return id;
  }

  Value* globalLinearId() {
    Value* id = builder_.getInt64(0);
    for (const unsigned dimension : {2, 1, 0}) {
      Value* before = builder_.CreateMul(id, launch_.globalSize(dimension));
      id = builder_.CreateAdd(before, sinceOffset(dimension));
    }
    return id;
  }

  Value* fullSubGroup() { return builder_.getInt64(subGroupSize_); }

  Value* subGroupsIn(Value* items) {
    return builder_.CreateUDiv(builder_.CreateAdd(items, builder_.getInt64(subGroupSize_ - 1)),
                               fullSubGroup());
  }

  Value* subGroupSize() {
    if (key_.localSize && key_.groupCapacity % subGroupSize_ == 0) return fullSubGroup();
    Value* before = builder_.CreateMul(item(packetParameter), fullSubGroup());
    Value* left = builder_.CreateSub(launch_.groupSize(), before);
    return builder_.CreateBinaryIntrinsic(Intrinsic::umin, left, fullSubGroup());
  }

  CallInst& call_;
  const VariantKey& key_;
  unsigned subGroupSize_;
  IRBuilder<> builder_;
  LaunchFields launch_;
};

SmallVector<Type*> itemParameterTypes(LLVMContext& context, const VariantKey& key) {
  SmallVector<Type*> types(itemParameterCount, Type::getInt32Ty(context));
  std::fill_n(types.begin(), globalIdParameter, PointerType::get(context, 0));
  if (!key.hasSmallIds)
    for (const unsigned first : {globalIdParameter, groupIdParameter})
      std::fill_n(&types[first], 3, Type::getInt64Ty(context));
  return types;
}

void describeItemParameters(Function& function, const VariantKey& key) {
  LLVMContext& context = function.getContext();
  const auto describe = [&](unsigned which, const Twine& name, uint64_t bound) {
    Argument* parameter = itemParameter(function, which);
    parameter->setName(name);
    parameter->addAttr(Attribute::NoUndef);
    if (parameter->getType()->isIntegerTy(32))
      parameter->addAttr(
          Attribute::get(context, Attribute::Range, ConstantRange(APInt(32, 0), APInt(32, bound))));
  };
  for (unsigned i = 0; i < 3; ++i) {
    const size_t size = key.localSize ? (*key.localSize)[i] : 1;
    describe(globalIdParameter + i, "global.id" + Twine(i), smallIndexLimit);
    describe(groupIdParameter + i, "group.id" + Twine(i), divideCeil(smallIndexLimit, size));
    describe(localIdParameter + i, "local.id" + Twine(i), key.localSize ? size : key.groupCapacity);
  }
  describe(linearIdParameter, "linear.id", key.groupCapacity);
  describe(packetParameter, "packet", key.groupCapacity);
  describe(laneParameter, "lane", limits::mostLanes);
  describe(scratchParameter, "scratch", 0);
  describe(scratchEndParameter, "scratch.end", 0);
  describe(launchParameter, "launch", 0);
  itemParameter(function, launchParameter)->addAttr(Attribute::getWithAlignment(context, Align(8)));
  itemParameter(function, launchParameter)
      ->addAttr(Attribute::getWithDereferenceableBytes(context, sizeof(Launch)));
}

// Each work-item has a copy of its own. InstCombine removes the kernel's if it is only read. Any
// other function may also have been given the address of the original.
void copyByValue(const Argument& original, Argument& parameter) {
  Function& function = *parameter.getParent();
  IRBuilder<> builder(&function.getEntryBlock().front());
  Type* type = original.getParamByValType();
  const uint64_t bytes = function.getDataLayout().getTypeAllocSize(type);
  AllocaInst* copy = builder.CreateAlloca(type);
  copy->setAlignment(std::max(copy->getAlign(), original.getParamAlign().valueOrOne()));
  parameter.replaceAllUsesWith(copy);
  Align alignment = original.getParamAlign().valueOrOne();
  if (function.getName() == kernelName) {
    parameter.addAttr(Attribute::NoAlias);
    alignment = std::min(alignment, Align(limits::alignment));
  }
  builder.CreateMemCpy(copy, copy->getAlign(), &parameter, alignment, bytes);
  parameter.addAttrs(AttrBuilder(function.getContext())
                         .addAttribute(Attribute::ReadOnly)
                         .addAlignmentAttr(alignment)
                         .addDereferenceableAttr(bytes));
}

Function& withItemParameters(Function& original, const VariantKey& key) {
  SmallVector<Type*> types(original.getFunctionType()->params());
  types.append(itemParameterTypes(original.getContext(), key));
  Function& function = *Function::Create(FunctionType::get(original.getReturnType(), types, false),
                                         original.getLinkage(), "", original.getParent());
  function.takeName(&original);
  function.setDoesNotThrow();
  function.setConvergent();
  function.splice(function.end(), &original);
  for (auto [before, after] : zip_first(original.args(), function.args())) {
    before.replaceAllUsesWith(&after);
    if (before.hasNoAliasAttr()) after.addAttr(Attribute::NoAlias);
    if (before.hasByValAttr()) copyByValue(before, after);
  }
  describeItemParameters(function, key);
  return function;
}

void passItemParameters(CallInst& call, Function& callee) {
  SmallVector<Value*> arguments(call.args());
  for (unsigned i = 0; i < itemParameterCount; ++i)
    arguments.push_back(itemParameter(*call.getFunction(), i));
  call.replaceAllUsesWith(IRBuilder<>(&call).CreateCall(&callee, arguments));
  call.eraseFromParent();
}

}  // namespace

bool usesSubGroups(const Module& module) {
  return any_of(module, [](const Function& function) {
    return function.getName().starts_with(subGroupPrefix) ||
           queryName(function).starts_with("get_sub_group_");
  });
}

void lowerWorkItems(Module& module, const VariantKey& key, unsigned subGroupSize) {
  SmallVector<std::pair<Function*, Function*>> replaced;
  for (Function& function : module)
    if (!function.isDeclaration()) replaced.emplace_back(&function, nullptr);
  for (auto& [original, replacement] : replaced) replacement = &withItemParameters(*original, key);
  for (auto [original, replacement] : replaced) {
    for (User* user : make_early_inc_range(original->users()))
      passItemParameters(*cast<CallInst>(user), *replacement);
    original->eraseFromParent();
  }

  for (Function& function : make_early_inc_range(module)) {
    const StringRef query = queryName(function);
    if (query.empty()) continue;
    replaceCalls(function, [&](IRBuilder<>&, CallInst& call) {
      return Answers(call, key, subGroupSize).to(query);
    });
  }
}

}  // namespace weft
