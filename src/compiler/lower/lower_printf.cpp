#include "compiler/lower/lower_printf.h"

#include <llvm/IR/IRBuilder.h>

#include <bit>

#include "compiler/ir/address_space.h"
#include "compiler/ir/primitives.h"
#include "support/kernel_printf.h"

namespace weft {

using namespace llvm;

namespace {

using Words = SmallVector<Value*, 16>;

// What has no printable value, such as an image, gets no elements, and so fits no conversion.
PrintfTag tagOf(Type* type) {
  const auto* vector = dyn_cast<FixedVectorType>(type);
  const uint32_t count = vector ? vector->getNumElements() : 1;
  const uint16_t bits = std::min(type->getScalarSizeInBits(), 64U);
  if (type->isPointerTy()) return {PrintfTag::Kind::pointer, 64, 1};
  if (type->isFPOrFPVectorTy()) return {PrintfTag::Kind::floatingPoint, bits, count};
  return {PrintfTag::Kind::integer, bits, type->isIntOrIntVectorTy() ? count : 0};
}

void addArgument(IRBuilder<>& builder, Value* argument, Words& words) {
  const PrintfTag tag = tagOf(argument->getType());
  words.push_back(builder.getInt64(std::bit_cast<uint64_t>(tag)));
  for (unsigned i = 0; i < tag.elementCount; ++i) {
    Value* element =
        argument->getType()->isVectorTy() ? builder.CreateExtractElement(argument, i) : argument;
    if (tag.kind == PrintfTag::Kind::floatingPoint)
      element = builder.CreateFPCast(element, builder.getDoubleTy());
    words.push_back(tag.kind == PrintfTag::Kind::integer
                        ? builder.CreateSExtOrTrunc(element, builder.getInt64Ty())
                        : builder.CreateBitOrPointerCast(element, builder.getInt64Ty()));
  }
}

// The calls in a function share one block, which grows to fit the longest.
class Blocks {
 public:
  AllocaInst& withRoomFor(size_t wordCount, Function& function) {
    IRBuilder<> builder(&function.getEntryBlock().front());
    Type* type = ArrayType::get(builder.getInt64Ty(), wordCount);
    AllocaInst*& block = blocks_[&function];
    if (!block) block = builder.CreateAlloca(type);
    if (block->getAllocatedType()->getArrayNumElements() < wordCount) block->setAllocatedType(type);
    return *block;
  }

 private:
  DenseMap<Function*, AllocaInst*> blocks_;
};

FunctionCallee declareHostPrintf(Module& module) {
  LLVMContext& context = module.getContext();
  FunctionCallee callee = module.getOrInsertFunction(
      nameOf(Primitive::printf), Type::getInt32Ty(context),
      PointerType::get(context, constantSpace), PointerType::get(context, privateSpace));
  cast<Function>(callee.getCallee())->setDoesNotThrow();
  return callee;
}

}  // namespace

void lowerPrintf(Module& module) {
  Function* original = module.getFunction("printf");
  if (!original || !original->isDeclaration()) return;
  const FunctionCallee hostPrintf = declareHostPrintf(module);
  Blocks blocks;

  for (User* user : make_early_inc_range(original->users())) {
    auto& call = cast<CallInst>(*user);
    IRBuilder<> builder(&call);
    Words words;
    for (Value* argument : drop_begin(call.args())) addArgument(builder, argument, words);
    words.push_back(builder.getInt64(0));

    AllocaInst& block = blocks.withRoomFor(words.size(), *call.getFunction());
    for (const auto [index, word] : enumerate(words))
      builder.CreateStore(word,
                          builder.CreateConstInBoundsGEP1_64(builder.getInt64Ty(), &block, index));
    call.replaceAllUsesWith(builder.CreateCall(hostPrintf, {call.getArgOperand(0), &block}));
    call.eraseFromParent();
  }
  original->eraseFromParent();
}

}  // namespace weft
