#include "compiler/lower/lower_images.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/builtin_table.h"
#include "compiler/ir/reachability.h"
#include "compiler/ir/rewriting.h"
#include "compiler/ir/wide_values.h"
#include "compiler/lower/image_operands.h"
#include "support/image_abi.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral readName = "__weft_image_read";
constexpr StringLiteral sampleName = "__weft_image_sample";
constexpr StringLiteral writeName = "__weft_image_write";
constexpr StringLiteral blockReadName = "__weft_image_block_read";
constexpr StringLiteral blockWriteName = "__weft_image_block_write";
constexpr StringLiteral readLevelName = "__weft_image_read_level";
constexpr StringLiteral sampleLevelName = "__weft_image_sample_level";
constexpr StringLiteral writeLevelName = "__weft_image_write_level";
constexpr StringLiteral gradientLodName = "__weft_image_gradient_lod";
constexpr unsigned orderParameter = 7;  // Of each of those.

// Pads a scalar or a vector with zeros, after its first `count` elements.
SmallVector<Value*, 4> elementsOf(IRBuilder<>& builder, Value* value, unsigned count,
                                  unsigned padded) {
  SmallVector<Value*, 4> elements(padded,
                                  Constant::getNullValue(value->getType()->getScalarType()));
  for (unsigned i = 0; i < count; ++i)
    elements[i] = value->getType()->isVectorTy() ? builder.CreateExtractElement(value, i) : value;
  return elements;
}

Value* vectorOf(IRBuilder<>& builder, ArrayRef<Value*> elements) {
  Value* vector = PoisonValue::get(FixedVectorType::get(elements[0]->getType(), elements.size()));
  for (const auto& [index, element] : enumerate(elements))
    vector = builder.CreateInsertElement(vector, element, index);
  return vector;
}

// Whether a read is sure to be of level 0. In SPIR-V, every read with a sampler names a level.
bool readsFirstLevel(ArrayRef<Use> levelOrGradients, const Value* samplerBits) {
  if (levelOrGradients.empty()) return true;
  const auto* level = dyn_cast<Constant>(levelOrGradients.front());
  const auto* bits = dyn_cast<ConstantInt>(samplerBits);
  return levelOrGradients.size() == 1 && level && level->isNullValue() && bits &&
         (bits->getZExtValue() & SamplerDescriptor::hasLodMin) == 0;
}

class ImageLowering {
 public:
  explicit ImageLowering(ImageOperands& operands) : operands_(operands) {}

  void lower(CallInst& call, StringRef name);

 private:
  SmallVector<Value*, 16> imageArguments(IRBuilder<>& builder, Value* image);
  Value* levelOfDetail(IRBuilder<>& builder, Value* image, Value* samplerBits, ArrayRef<Use> given);
  Value* read(IRBuilder<>& builder, CallInst& call);
  Value* write(IRBuilder<>& builder, CallInst& call);
  Value* query(IRBuilder<>& builder, CallInst& call, StringRef what);
  SmallVector<Value*, 16> blockArguments(IRBuilder<>& builder, CallInst& call, Type* block,
                                         unsigned row);
  Value* readBlock(IRBuilder<>& builder, CallInst& call);
  Value* writeBlock(IRBuilder<>& builder, CallInst& call);

  ImageOperands& operands_;
};

// These match IMAGE_PARAMETERS in kernels-runtime/image/image.h.
SmallVector<Value*, 16> ImageLowering::imageArguments(IRBuilder<>& builder, Value* image) {
  const ImageValues values = operands_.describe(builder, image);
  return {values.pixels,
          values.pitch[0],
          values.pitch[1],
          values.size[0],
          values.size[1],
          values.size[2],
          builder.getInt32(ImageAxes(image).dimensions),
          values.order,
          values.type,
          values.isOrdinary};
}

// A read gives either the level or two gradients.
Value* ImageLowering::levelOfDetail(IRBuilder<>& builder, Value* image, Value* samplerBits,
                                    ArrayRef<Use> given) {
  if (given.size() == 1)
    return given[0]->getType()->isIntegerTy() ? builder.CreateSIToFP(given[0], builder.getFloatTy())
                                              : given[0].get();
  SmallVector<Value*, 16> arguments = imageArguments(builder, image);
  arguments.push_back(samplerBits);
  for (Value* gradient : given)
    arguments.push_back(
        vectorOf(builder, elementsOf(builder, gradient, ImageAxes(image).dimensions, 4)));
  return callLibrary(builder, gradientLodName, builder.getFloatTy(), arguments);
}

Value* ImageLowering::read(IRBuilder<>& builder, CallInst& call) {
  Value* image = call.getArgOperand(0);
  Value* sampler = isSampler(call.getArgOperand(1)) ? call.getArgOperand(1) : nullptr;
  const ArrayRef<Use> place(call.arg_begin() + (sampler ? 2 : 1), call.arg_end());
  const bool isSampled = place.front()->getType()->isFPOrFPVectorTy();
  SmallVector<Value*, 16> arguments = imageArguments(builder, image);
  Value* bits = sampler ? operands_.samplerBits(builder, sampler) : builder.getInt32(0);
  arguments.push_back(bits);
  arguments.append(elementsOf(builder, place.front(), ImageAxes(image).count, 3));
  StringRef name = isSampled ? sampleName : readName;
  if (!readsFirstLevel(place.drop_front(), bits)) {
    name = isSampled ? sampleLevelName : readLevelName;
    arguments.append({operands_.describe(builder, image).levels,
                      sampler ? lodLimits(builder, sampler) : builder.getInt32(0),
                      levelOfDetail(builder, image, bits, place.drop_front())});
  }
  Value* colour =
      callLibrary(builder, name, FixedVectorType::get(builder.getInt32Ty(), 4), arguments);

  Type* result = call.getType();
  if (result->isIntOrIntVectorTy()) return colour;
  if (!result->isVectorTy()) colour = builder.CreateExtractElement(colour, uint64_t{0});
  return builder.CreateFPTrunc(
      builder.CreateBitCast(colour, result->getWithNewType(builder.getFloatTy())), result);
}

Value* ImageLowering::write(IRBuilder<>& builder, CallInst& call) {
  Value* image = call.getArgOperand(0);
  const bool hasLevel = call.arg_size() == 4;
  Value* colour = call.getArgOperand(hasLevel ? 3 : 2);
  if (!colour->getType()->isVectorTy()) colour = builder.CreateVectorSplat(4, colour);
  if (colour->getType()->isFPOrFPVectorTy())
    colour = builder.CreateFPExt(colour, FixedVectorType::get(builder.getFloatTy(), 4));
  SmallVector<Value*, 16> arguments = imageArguments(builder, image);
  arguments.append(elementsOf(builder, call.getArgOperand(1), ImageAxes(image).count, 3));
  arguments.push_back(builder.CreateBitCast(colour, FixedVectorType::get(builder.getInt32Ty(), 4)));
  if (hasLevel)
    arguments.append({operands_.describe(builder, image).levels, call.getArgOperand(2)});
  return callLibrary(builder, hasLevel ? writeLevelName : writeName, builder.getVoidTy(),
                     arguments);
}

Value* ImageLowering::query(IRBuilder<>& builder, CallInst& call, StringRef what) {
  const ImageAxes axes(call.getArgOperand(0));
  const ImageValues values = operands_.describe(builder, call.getArgOperand(0));
  const auto [width, height, depth] = values.size;
  if (what == "width") return width;
  if (what == "height") return height;
  if (what == "depth") return depth;
  if (what == "channel_order") return values.order;
  if (what == "channel_data_type") return values.type;
  if (what == "array_size") return builder.CreateZExt(values.size[axes.count - 1], call.getType());
  if (what == "num_mip_levels") return builder.CreateLoad(builder.getInt32Ty(), values.levels);
  if (what != "dim") return nullptr;
  if (axes.dimensions == 2) return vectorOf(builder, {width, height});
  return vectorOf(builder, {width, height, depth, builder.getInt32(0)});
}

SmallVector<Value*, 16> ImageLowering::blockArguments(IRBuilder<>& builder, CallInst& call,
                                                      Type* block, unsigned row) {
  const SmallVector<Value*, 4> corner = elementsOf(builder, call.getArgOperand(1), 2, 2);
  SmallVector<Value*, 16> arguments = imageArguments(builder, call.getArgOperand(0));
  arguments.append({corner[0], builder.CreateAdd(corner[1], builder.getInt32(row)),
                    builder.getInt32(block->getScalarSizeInBits() / 8)});
  return arguments;
}

// A sub-group's block has one row for each component.
Value* ImageLowering::readBlock(IRBuilder<>& builder, CallInst& call) {
  Type* block = call.getType();
  SmallVector<Value*> rows;
  for (unsigned row = 0; row < elementCount(block); ++row) {
    Value* bits = callLibrary(builder, blockReadName, builder.getInt64Ty(),
                              blockArguments(builder, call, block, row));
    rows.push_back(builder.CreateTrunc(bits, block->getScalarType()));
  }
  return block->isVectorTy() ? vectorOf(builder, rows) : rows[0];
}

Value* ImageLowering::writeBlock(IRBuilder<>& builder, CallInst& call) {
  Type* block = call.getArgOperand(2)->getType();
  const unsigned count = elementCount(block);
  const SmallVector<Value*, 4> rows = elementsOf(builder, call.getArgOperand(2), count, count);
  Value* last = nullptr;
  for (const auto [row, bits] : enumerate(rows)) {
    SmallVector<Value*, 16> arguments = blockArguments(builder, call, block, row);
    arguments.push_back(builder.CreateZExt(bits, builder.getInt64Ty()));
    last = callLibrary(builder, blockWriteName, builder.getVoidTy(), arguments);
  }
  return last;
}

// Whatever is no image built-in is left for linkBuiltins to report.
void ImageLowering::lower(CallInst& call, StringRef name) {
  IRBuilder<> builder(&call);
  const Builtin& builtin = builtinNamed(name);
  Value* result = nullptr;
  switch (builtin.kind) {
    case BuiltinKind::readImage: result = read(builder, call); break;
    case BuiltinKind::writeImage: result = write(builder, call); break;
    case BuiltinKind::readBlock: result = readBlock(builder, call); break;
    case BuiltinKind::writeBlock: result = writeBlock(builder, call); break;
    case BuiltinKind::imageQuery:
      result = query(builder, call, name.drop_front(builtin.name.find('*')));
      break;
    default: break;
  }
  if (!result) return;
  call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

}  // namespace

void lowerImages(Function& kernel, std::span<const uint32_t> imageWords) {
  Module& module = *kernel.getParent();
  ImageOperands operands(kernel, imageWords);
  ImageLowering lowering(operands);
  for (Function& function : make_early_inc_range(module)) {
    if (!function.isDeclaration() || function.arg_empty() || !isImage(function.getArg(0))) continue;
    for (User* user : make_early_inc_range(function.users()))
      lowering.lower(*cast<CallInst>(user), sourceName(function));
    if (function.use_empty()) function.eraseFromParent();
  }
  lowerSamplerInitializers(module);
}

void inlineKnownImages(Module& module) {
  SmallVector<CallBase*> calls;
  for (const StringRef name : {readName, sampleName, writeName, blockReadName, blockWriteName,
                               readLevelName, sampleLevelName, writeLevelName})
    if (Function* function = module.getFunction(name))
      for (User* user : function->users())
        if (auto* call = dyn_cast<CallInst>(user);
            call && call->arg_size() > orderParameter &&
            isa<Constant>(call->getArgOperand(orderParameter)))
          calls.push_back(call);
  while (!calls.empty()) {
    InlineFunctionInfo info;
    InlineFunction(*calls.pop_back_val(), info);
    calls.append(info.InlinedCallSites);
  }
}

}  // namespace weft
