#include "compiler/ir/blocks.h"

#include "compiler/ir/address_space.h"
#include "compiler/ir/reachability.h"
#include "compiler/ir/rewriting.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral blockAttribute = "weft-block";

Value* orZero(Value* value, Type* type) { return value ? value : Constant::getNullValue(type); }

Constant* idOf(Function& kernel) {
  return ConstantExpr::getPtrToInt(&kernel, Type::getInt64Ty(kernel.getContext()));
}

// For the reports of checked mode.
void nameArguments(Function& kernel) {
  LLVMContext& context = kernel.getContext();
  SmallVector<Metadata*> names = {MDString::get(context, "the block's captures")};
  while (names.size() < kernel.arg_size())
    names.push_back(MDString::get(context, fmt::format("local argument {}", names.size())));
  kernel.setMetadata("kernel_arg_name", MDNode::get(context, names));
}

}  // namespace

Function& blockKernel(Function& body, uint64_t literalBytes, Align alignment) {
  LLVMContext& context = body.getContext();
  Type* literal = ArrayType::get(Type::getInt8Ty(context), literalBytes);
  for (User* user : body.users())
    if (auto* call = dyn_cast<CallInst>(user); call && isBlockKernel(*call->getFunction()) &&
                                               call->getFunction()->getParamByValType(0) == literal)
      return *call->getFunction();

  SmallVector<Type*> types(body.getFunctionType()->params());
  types.front() = PointerType::get(context, privateSpace);
  Function& kernel =
      *Function::Create(FunctionType::get(Type::getVoidTy(context), types, false),
                        Function::InternalLinkage, body.getName() + ".kernel", body.getParent());
  kernel.setCallingConv(CallingConv::SPIR_KERNEL);
  kernel.addFnAttr(blockAttribute);
  kernel.getArg(0)->addAttrs(AttrBuilder(context).addByValAttr(literal).addAlignmentAttr(
      std::min(alignment, Align(limits::alignment))));
  nameArguments(kernel);

  IRBuilder<> builder(BasicBlock::Create(context, "", &kernel));
  SmallVector<Value*> arguments(make_pointer_range(kernel.args()));
  arguments.front() = builder.CreateAddrSpaceCast(arguments.front(), body.getArg(0)->getType());
  builder.CreateCall(&body, arguments)->setCallingConv(body.getCallingConv());
  builder.CreateRetVoid();
  return kernel;
}

Value* callEnqueueKernel(IRBuilderBase& builder, Function& kernel,
                         const EnqueueOperands& operands) {
  Type* generic = builder.getPtrTy(genericSpace);
  return callLibrary(
      builder, enqueueKernelName, builder.getInt32Ty(),
      {operands.queue, operands.range, orZero(operands.waitCount, builder.getInt32Ty()),
       orZero(operands.waitList, generic), orZero(operands.event, generic), idOf(kernel),
       operands.literal, orZero(operands.localCount, builder.getInt32Ty()),
       orZero(operands.localSizes, builder.getPtrTy())});
}

Value* callAskAboutBlock(IRBuilderBase& builder, Function& kernel, BlockQuestion question,
                         Value* range, Value* count) {
  return callLibrary(builder, askAboutBlockName, builder.getInt32Ty(),
                     {idOf(kernel), builder.getInt32(fmt::underlying(question)),
                      orZero(range, builder.getPtrTy()), orZero(count, builder.getInt32Ty())});
}

bool isBlockKernel(const Function& function) { return function.hasFnAttribute(blockAttribute); }

void numberBlocks(Module& module) {
  uint64_t number = 0;
  for (Function* kernel : kernelsOf(module)) {
    if (!isBlockKernel(*kernel)) continue;
    kernel->removeFromParent();
    module.getFunctionList().push_back(kernel);
    kernel->replaceAllUsesWith(ConstantExpr::getIntToPtr(
        ConstantInt::get(Type::getInt64Ty(module.getContext()), number++), kernel->getType()));
  }
}

}  // namespace weft
