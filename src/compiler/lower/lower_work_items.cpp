#include "compiler/lower/lower_work_items.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/ir/builtin_table.h"
#include "compiler/ir/item_parameters.h"
#include "compiler/ir/launch_fields.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/rewriting.h"
#include "support/error.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

class Answers {
 public:
  Answers(CallInst& call, const VariantKey& key, unsigned subGroupSize)
      : call_(call),
        key_(key),
        subGroupSize_(subGroupSize),
        builder_(&call),
        launch_(builder_, itemParameter(*call.getFunction(), launchParameter), key) {}

  Value* to(const Builtin& query) {
    Value* answer = query.takesDimension() ? byDimension(query.kind) : plain(query.kind);
    return builder_.CreateZExtOrTrunc(answer, call_.getType());
  }

 private:
  Value* item(unsigned which) {
    return builder_.CreateZExt(itemParameter(*call_.getFunction(), which), builder_.getInt64Ty());
  }

  Value* byDimension(BuiltinKind query) {
    using enum BuiltinKind;
    const bool isSize = is_contained({globalSize, localSize, enqueuedLocalSize, groupCount}, query);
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

  Value* inDimension(BuiltinKind query, unsigned dimension) {
    switch (query) {
      case BuiltinKind::globalId: return item(globalIdParameter + dimension);
      case BuiltinKind::groupId: return groupId(dimension);
      case BuiltinKind::localId: return localId(dimension);
      case BuiltinKind::globalSize: return launch_.globalSize(dimension);
      case BuiltinKind::globalOffset: return launch_.globalOffset(dimension);
      case BuiltinKind::groupCount: return launch_.groupCount(dimension);
      case BuiltinKind::localSize: return launch_.localSize(dimension);
      case BuiltinKind::enqueuedLocalSize: return launch_.enqueuedLocalSize(dimension);
      default: refuse();
    }
  }

  Value* plain(BuiltinKind query) {
    switch (query) {
      case BuiltinKind::dimensions: return launch_.dimensions();
      case BuiltinKind::kernelInstance: return launch_.instance();
      case BuiltinKind::globalLinearId: return globalLinearId();
      case BuiltinKind::localLinearId: return localLinearId();
      case BuiltinKind::subGroupId: return item(packetParameter);
      case BuiltinKind::subGroupLocalId: return item(laneParameter);
      case BuiltinKind::subGroupSize: return subGroupSize();
      case BuiltinKind::maxSubGroupSize: return fullSubGroup();
      case BuiltinKind::subGroupCount: return subGroupsIn(launch_.groupSize());
      case BuiltinKind::enqueuedSubGroupCount: return subGroupsIn(launch_.enqueuedGroupSize());
      default: refuse();
    }
  }

  [[noreturn]] void refuse() const {
    fail(CL_OUT_OF_RESOURCES, "the work-item function {} cannot be lowered",
         call_.getCalledFunction()->getName().str());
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
    using enum BuiltinKind;
    return isPrimitive(function, Primitive::anySubGroup) ||
           is_contained({subGroupId, subGroupLocalId, subGroupSize}, builtinOf(function).kind);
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
    const Builtin& query = builtinOf(function);
    if (!query.isWorkItemFunction()) continue;
    replaceCalls(function, [&](IRBuilder<>&, CallInst& call) {
      return Answers(call, key, subGroupSize).to(query);
    });
  }
}

}  // namespace weft
