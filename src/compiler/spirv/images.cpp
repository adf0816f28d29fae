// Reading, writing and asking about images.
#include "compiler/spirv/builtin_call.h"
#include "compiler/spirv/operations.h"
#include "compiler/spirv/types.h"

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

Value* coordinateFor(const Operation& operation, bool mayBeFloat) {
  Value* coordinate = operation.value(1);
  const Type* type = coordinate->getType();
  const uint64_t count = type->isVectorTy() ? memberCount(type) : 1;
  const bool isFloat = type->getScalarType()->isFloatTy();
  if (count < ImageType(operation.value(0)->getType()).axes() ||
      !(type->isIntOrIntVectorTy(32) || (isFloat && mayBeFloat)))
    reject("the coordinate does not suit the image");
  return coordinate;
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
  return call.add(coordinateFor(operation, isSampled), 's').finish();
}

Value* write(const Operation& operation) {
  return BuiltinCall(operation,
                     std::string("write_image") + suffixFor(operation.value(2)->getType()))
      .addOperands(0, "u")
      .add(coordinateFor(operation, false), 's')
      .addOperands(2, "u")
      .finish();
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
  return operation.builder.CreateSub(answer,
                                     llvm::ConstantInt::get(answer->getType(), first, false, true));
}

Value* size(const Operation& operation) {
  const ImageType image(operation.value(0)->getType());
  if (image.axes() == 1) return ask(operation, "width");
  if (!operation.resultType()->isVectorTy()) reject("its type is not a vector");
  std::array<const char*, 3> sides = {"width", "height", "depth"};
  if (image.isArray) sides[image.axes() - 1] = "array_size";
  Value* result = llvm::PoisonValue::get(operation.resultType());
  for (unsigned i = 0; i < image.axes(); ++i)
    result = operation.builder.CreateInsertElement(result, ask(operation, sides[i]), i);
  return result;
}

}  // namespace

// The device has no mipmaps, so every level of detail is the first.
Value* lowerImageOperation(const Operation& operation) {
  switch (operation.op) {
    case OpSampledImage:
    case OpImage: return operation.value(0);
    case OpImageSampleExplicitLod: return read(operation, true);
    case OpImageRead: return read(operation, false);
    case OpImageWrite: return write(operation);
    case OpImageQuerySize:
    case OpImageQuerySizeLod: return size(operation);
    case OpImageQueryOrder: return askAbove(operation, "channel_order", CL_R);
    case OpImageQueryFormat: return askAbove(operation, "channel_data_type", CL_SNORM_INT8);
    default: return nullptr;
  }
}

}  // namespace weft::spirv
