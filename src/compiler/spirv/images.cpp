// Reading, writing and asking about images.
#include "compiler/spirv/builtin_call.h"
#include "compiler/spirv/operations.h"
#include "compiler/spirv/types.h"
#include "compiler/versions/llvm.h"

namespace weft::spirv {

using enum spv::Op;
using llvm::Type;
using llvm::Value;

namespace {

// The image's format decides whether integers are signed.
const char* suffixFor(const Type* texel) {
  const Type* channel = texel->getScalarType();
  if (texel->isFloatTy() || (texel->isVectorTy() && memberCount(texel) == 4)) {
    if (channel->isFloatTy()) return "f";
    if (channel->isHalfTy()) return "h";
    if (channel->isIntegerTy(32)) return "ui";
  }
  reject("the device has no image with such pixels");
}

uint64_t componentCount(const Value* value) {
  return value->getType()->isVectorTy() ? memberCount(value->getType()) : 1;
}

Value* coordinateFor(const Operation& operation, bool mayBeFloat) {
  Value* coordinate = operation.value(1);
  const Type* type = coordinate->getType();
  const bool isFloat = type->getScalarType()->isFloatTy();
  if (componentCount(coordinate) < ImageType(operation.value(0)->getType()).axes() ||
      !(type->isIntOrIntVectorTy(32) || (isFloat && mayBeFloat)))
    reject("the coordinate does not suit the image");
  return coordinate;
}

bool isZero(const Value* value) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  return constant && constant->isNullValue();
}

Value* checkedLevel(const Operation& operation, Value* level) {
  if (!level->getType()->isIntegerTy()) reject("its level of detail is not an integer");
  return operation.builder.CreateSExtOrTrunc(level, operation.builder.getInt32Ty());
}

Value* checkedGradient(const Operation& operation, Value* gradient) {
  const ImageType image(operation.value(0)->getType());
  if (!gradient->getType()->getScalarType()->isFloatTy() ||
      componentCount(gradient) < image.axes() - image.isArray)
    reject("a gradient does not suit the image");
  return gradient;
}

// Passes on what the image operands from `index` on say of the level of detail.
void addLevelOfDetail(BuiltinCall& call, const Operation& operation, size_t index) {
  using Mask = spv::ImageOperandsMask;
  if (index >= operation.operands.size()) return;
  const auto has = [&](Mask bit) { return (operation.at(index) & fmt::underlying(bit)) != 0; };
  const bool isSampled = operation.op == OpImageSampleExplicitLod;
  if (has(Mask::Bias) || (has(Mask::Grad) && !isSampled))
    reject("it has an image operand that does not suit it");
  if (has(Mask::Lod)) {
    Value* lod = operation.value(index + 1);
    // A sampler's limits may raise a level of zero.
    if (isZero(lod) && !isSampled) return;
    call.add(isSampled && lod->getType()->isFloatTy() ? lod : checkedLevel(operation, lod), 's');
  } else if (has(Mask::Grad)) {
    call.add(checkedGradient(operation, operation.value(index + 1)));
    call.add(checkedGradient(operation, operation.value(index + 2)));
  }
}

Value* read(const Operation& operation, bool isSampled) {
  BuiltinCall call(operation, std::string("read_image") + suffixFor(operation.resultType()));
  call.addOperands(0, "u");
  if (isSampled) {
    const Instruction& pair = operation.translation.definition(operation.at(0));
    if (pair.op != OpSampledImage) reject("its image does not come straight from OpSampledImage");
    Value* sampler = operation.translation.value(pair.at(1));
    if (!isSampler(sampler->getType())) reject("%{} is not a sampler", pair.at(1));
    call.add(sampler);
  }
  call.add(coordinateFor(operation, isSampled), 's');
  addLevelOfDetail(call, operation, 2);
  return call.finish();
}

Value* write(const Operation& operation) {
  BuiltinCall call(operation,
                   std::string("write_image") + suffixFor(operation.value(2)->getType()));
  call.addOperands(0, "u").add(coordinateFor(operation, false), 's');
  addLevelOfDetail(call, operation, 3);
  return call.addOperands(2, "u").finish();
}

Value* ask(const Operation& operation, const std::string& what) {
  Builder& builder = operation.builder;
  if (!isImage(operation.value(0)->getType())) reject("it needs an image");
  Value* answer = BuiltinCall(operation, "get_image_" + what)
                      .addOperands(0, "u")
                      .returning(builder.getIntNTy(what == "array_size" ? 64 : 32));
  if (!operation.resultType()->isIntOrIntVectorTy()) reject("its type is not an integer");
  return builder.CreateZExtOrTrunc(answer, operation.resultType()->getScalarType());
}

// SPIR-V numbers orders and types as OpenCL does, but from zero.
Value* askAbove(const Operation& operation, const std::string& what, unsigned first) {
  Value* answer = ask(operation, what);
  return operation.builder.CreateSub(answer, truncatedInteger(answer->getType(), first));
}

Value* sideAtLevel(const Operation& operation, const std::string& what) {
  Value* side = ask(operation, what);
  if (operation.op == OpImageQuerySize || isZero(operation.value(1))) return side;
  Builder& builder = operation.builder;
  Type* type = side->getType();
  // A shift by the whole width would be poison.
  Value* level = builder.CreateBinaryIntrinsic(
      llvm::Intrinsic::umin,
      builder.CreateZExtOrTrunc(checkedLevel(operation, operation.value(1)), type),
      llvm::ConstantInt::get(type, type->getIntegerBitWidth() - 1));
  return builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, builder.CreateLShr(side, level),
                                       llvm::ConstantInt::get(type, 1));
}

Value* size(const Operation& operation) {
  const ImageType image(operation.value(0)->getType());
  if (image.axes() == 1) return sideAtLevel(operation, "width");
  if (!operation.resultType()->isVectorTy()) reject("its type is not a vector");
  constexpr const char* sides[] = {"width", "height", "depth"};
  Value* result = llvm::PoisonValue::get(operation.resultType());
  for (unsigned i = 0; i < image.axes(); ++i) {
    const bool isLayers = image.isArray && i + 1 == image.axes();
    result = operation.builder.CreateInsertElement(
        result, isLayers ? ask(operation, "array_size") : sideAtLevel(operation, sides[i]), i);
  }
  return result;
}

}  // namespace

Value* lowerImageOperation(const Operation& operation) {
  switch (operation.op) {
    case OpSampledImage:
    case OpImage: return operation.value(0);
    case OpImageSampleExplicitLod: return read(operation, true);
    case OpImageRead: return read(operation, false);
    case OpImageWrite: return write(operation);
    case OpImageQuerySize:
    case OpImageQuerySizeLod: return size(operation);
    case OpImageQueryLevels: return ask(operation, "num_mip_levels");
    case OpImageQueryOrder: return askAbove(operation, "channel_order", CL_R);
    case OpImageQueryFormat: return askAbove(operation, "channel_data_type", CL_SNORM_INT8);
    default: return nullptr;
  }
}

}  // namespace weft::spirv
