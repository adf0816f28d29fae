#include "compiler/instrument/mark_images.h"

#include <CL/cl.h>

#include "compiler/instrument/marks.h"
#include "compiler/ir/builtin_table.h"
#include "compiler/ir/reachability.h"
#include "compiler/lower/image_operands.h"

namespace weft {

using namespace llvm;

namespace {

// OpenCL C's CLK_* bits of a sampler.
constexpr uint32_t normalizedBit = 0x1;
constexpr uint32_t addressingBits = 0xe;
constexpr uint32_t linearBit = 0x20;

class ImageCall {
 public:
  ImageCall(CallInst& call, ImageOperands& operands)
      : call_(call),
        name_(sourceName(*call.getCalledFunction())),
        builder_(&call),
        image_(operands.describe(builder_, call.getArgOperand(0))) {
    if (isSampler(call.getArgOperand(1)))
      sampler_ = operands.samplerBits(builder_, call.getArgOperand(1));
  }

  void markType() {
    const auto isAmong = [&](uint32_t first, uint32_t last) {
      return builder_.CreateICmpULE(builder_.CreateSub(image_.type, builder_.getInt32(first)),
                                    builder_.getInt32(last - first));
    };
    Value* isSigned = isAmong(CL_SIGNED_INT8, CL_SIGNED_INT32);
    Value* isUnsigned = isAmong(CL_UNSIGNED_INT8, CL_UNSIGNED_INT32);
    Value* isInteger = builder_.CreateOr(isSigned, isUnsigned);
    // SPIR-V's integers have no sign, and take the unsigned function.
    const bool isFromSource = call_.getModule()->getNamedMetadata("opencl.ocl.version");
    Value* fits = builder_.CreateNot(isInteger);
    if (name_.ends_with("ui"))
      fits = isFromSource ? isUnsigned : isInteger;
    else if (name_.ends_with("i"))
      fits = isSigned;
    markFault(builder_, Fault::imageType, builder_.CreateNot(fits), image_.type, name_);
  }

  void markSampler() {
    if (!sampler_) return;
    const bool hasIntegerPlace = place()->getType()->isIntOrIntVectorTy();
    if (!hasIntegerPlace && !name_.ends_with("i")) return;
    markFault(builder_, Fault::imageSampler, has(linearBit | (hasIntegerPlace ? normalizedBit : 0)),
              builder_.getInt32(hasIntegerPlace), name_);
  }

  // The size of any level but the first is the library's business. A read clamps its layer.
  void markBounds() {
    const bool writes = call_.getType()->isVoidTy();
    if (call_.arg_size() != (writes || sampler_ ? 3 : 2)) return;
    const ImageAxes axes(call_.getArgOperand(0));
    Type* word = builder_.getInt64Ty();
    Value* isOutside = builder_.getFalse();
    SmallVector<Value*, 3> values;
    for (unsigned axis = 0; axis < (writes ? axes.count : axes.dimensions); ++axis) {
      Value* size = image_.size[axis];
      Value* pixel = pixelAlong(axis);
      isOutside = builder_.CreateOr(builder_.CreateICmpUGE(pixel, size), isOutside);
      values.push_back(builder_.CreateOr(builder_.CreateShl(builder_.CreateZExt(size, word), 32),
                                         builder_.CreateZExt(pixel, word)));
    }
    if (sampler_)
      isOutside = builder_.CreateAnd(isOutside, builder_.CreateNot(has(addressingBits)));
    markFault(builder_, Fault::imageBounds, isOutside, values, name_);
  }

 private:
  Value* place() const { return call_.getArgOperand(sampler_ ? 2 : 1); }
  Value* has(uint32_t bits) { return builder_.CreateIsNotNull(builder_.CreateAnd(sampler_, bits)); }

  Value* pixelAlong(unsigned axis) {
    Value* given =
        place()->getType()->isVectorTy() ? builder_.CreateExtractElement(place(), axis) : place();
    Type* type = given->getType();
    if (type->isIntegerTy()) return given;
    Value* scaled = builder_.CreateFMul(given, builder_.CreateSIToFP(image_.size[axis], type));
    Value* floor = builder_.CreateUnaryIntrinsic(
        Intrinsic::floor, builder_.CreateSelect(has(normalizedBit), scaled, given));
    return builder_.CreateIntrinsic(builder_.getInt32Ty(), Intrinsic::fptosi_sat, {floor});
  }

  CallInst& call_;
  StringRef name_;
  IRBuilder<> builder_;
  ImageValues image_;
  Value* sampler_ = nullptr;
};

}  // namespace

void markImages(Function& kernel, std::span<const uint32_t> imageWords) {
  ImageOperands operands(kernel, imageWords);
  for (Instruction* instruction : to_vector(make_pointer_range(instructions(kernel)))) {
    auto* call = dyn_cast<CallInst>(instruction);
    if (!call || !is_contained({BuiltinKind::readImage, BuiltinKind::writeImage},
                               builtinOf(*call->getCalledFunction()).kind))
      continue;
    ImageCall access(*call, operands);
    access.markType();
    access.markSampler();
    access.markBounds();
  }
}

}  // namespace weft
