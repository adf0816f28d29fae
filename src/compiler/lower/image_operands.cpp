#include "compiler/lower/image_operands.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/address_space.h"
#include "compiler/ir/opaque_types.h"
#include "compiler/versions/llvm.h"
#include "support/image_abi.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral samplerInitializer = "__translate_sampler_initializer";

// Null unless `value` is a sampler that the source spells out.
const ConstantInt* initialBits(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  if (!call || call->getCalledOperand()->getName() != samplerInitializer) return nullptr;
  return dyn_cast<ConstantInt>(call->getArgOperand(0));
}

// The values of which `value` is always one, or none if that is not known.
SmallVector<const Value*> passedOnBy(const Value* value) {
  if (const auto* phi = dyn_cast<PHINode>(value))
    return {phi->value_op_begin(), phi->value_op_end()};
  SmallVector<const Value*> arguments;
  if (const auto* parameter = dyn_cast<Argument>(value))
    for (const User* user : parameter->getParent()->users())
      if (const auto* call = dyn_cast<CallInst>(user))
        arguments.push_back(call->getArgOperand(parameter->getArgNo()));
  return arguments;
}

}  // namespace

bool isImage(const Value* value) { return isOpaqueType(value->getType(), imageTypeName); }
bool isSampler(const Value* value) { return isOpaqueType(value->getType(), samplerTypeName); }

// The type carries the operands of SPIR-V's OpTypeImage: Dim, Depth, Arrayed and so on.
ImageAxes::ImageAxes(const Value* image) {
  const auto* type = cast<TargetExtType>(image->getType());
  const unsigned dim = type->getIntParameter(0);
  dimensions = dim <= 2 ? dim + 1 : 1;
  count = dimensions + type->getIntParameter(2);
}

ImageOperands::ImageOperands(const Function& kernel, std::span<const uint32_t> imageWords) {
  auto word = imageWords.begin();
  for (const Argument& argument : kernel.args())
    if ((isImage(&argument) || isSampler(&argument)) && word != imageWords.end())
      argumentWords_[&argument] = *word++;
}

// The format of an image or the bits of a sampler, if all that it may come from agree on them.
std::optional<uint32_t> ImageOperands::knownWord(const Value* value) const {
  SmallSetVector<const Value*, 8> sources;
  sources.insert(value);
  SmallVector<uint32_t> words;
  for (size_t i = 0; i < sources.size(); ++i) {
    const Value* source = sources[i];
    if (const auto given = argumentWords_.find(source); given != argumentWords_.end()) {
      words.push_back(given->second);
    } else if (const ConstantInt* bits = initialBits(source)) {
      words.push_back(bits->getZExtValue());
    } else {
      const SmallVector<const Value*> earlier = passedOnBy(source);
      if (earlier.empty()) return std::nullopt;
      insertAll(sources, earlier);
    }
  }
  return !words.empty() && all_equal(words) ? std::optional(words[0]) : std::nullopt;
}

ImageValues ImageOperands::load(IRBuilder<>& builder, Value* image) const {
  Value* descriptor = reinterpret(builder, image, builder.getPtrTy());
  const auto field = [&](Type* type, size_t offset) -> Value* {
    LoadInst* value = builder.CreateLoad(
        type, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), descriptor, offset));
    value->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
    return value;
  };
  const unsigned axes = ImageAxes(image).count;
  Type* int32 = builder.getInt32Ty();
  Type* int64 = builder.getInt64Ty();

  ImageValues values;
  values.pixels = field(builder.getPtrTy(globalSpace), offsetof(ImageDescriptor, pixels));
  values.pitch = {
      axes > 1 ? field(int64, offsetof(ImageDescriptor, rowPitch)) : builder.getInt64(0),
      axes > 2 ? field(int64, offsetof(ImageDescriptor, slicePitch)) : builder.getInt64(0)};
  for (unsigned axis = 0; axis < 3; ++axis)
    values.size[axis] = axis < axes
                            ? field(int32, offsetof(ImageDescriptor, size) + axis * sizeof(int32_t))
                            : builder.getInt32(1);

  const std::optional<uint32_t> known = knownWord(image);
  Value* format =
      known ? builder.getInt32(*known) : field(int32, offsetof(ImageDescriptor, format));
  values.order = builder.CreateAnd(builder.CreateLShr(format, channelOrderShift), channelOrderMask);
  values.type = builder.CreateAnd(format, channelTypeMask);
  values.isOrdinary = builder.getInt32(known && (*known & ordinaryImageBit) != 0);
  values.levels = field(builder.getPtrTy(constantSpace), offsetof(ImageDescriptor, levels));
  return values;
}

// An argument is loaded once, at the entry, where no branch or store stands in the way of hoisting.
ImageValues ImageOperands::describe(IRBuilder<>& builder, Value* image) {
  auto* argument = dyn_cast<Argument>(image);
  if (!argument) return load(builder, image);
  const auto [found, isNew] = loadedArguments_.try_emplace(argument);
  if (isNew) {
    BasicBlock& entry = argument->getParent()->getEntryBlock();
    IRBuilder<> atEntry(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
    found->second = load(atEntry, argument);
  }
  return found->second;
}

Value* ImageOperands::samplerBits(IRBuilder<>& builder, Value* sampler) const {
  if (const std::optional<uint32_t> known = knownWord(sampler)) return builder.getInt32(*known);
  return builder.CreateTrunc(reinterpret(builder, sampler, builder.getInt64Ty()),
                             builder.getInt32Ty());
}

Value* lodLimits(IRBuilder<>& builder, Value* sampler) {
  Value* descriptor = reinterpret(builder, sampler, builder.getInt64Ty());
  return builder.CreateTrunc(builder.CreateLShr(descriptor, 32), builder.getInt32Ty());
}

void lowerSamplerInitializers(Module& module) {
  Function* initializer = module.getFunction(samplerInitializer);
  if (!initializer) return;
  for (User* user : make_early_inc_range(initializer->users())) {
    auto* call = cast<CallInst>(user);
    if (!call->use_empty()) {
      IRBuilder<> builder(call);
      Value* bits = builder.CreateZExt(call->getArgOperand(0), builder.getInt64Ty());
      call->replaceAllUsesWith(reinterpret(builder, bits, call->getType()));
    }
    call->eraseFromParent();
  }
  initializer->eraseFromParent();
}

}  // namespace weft
