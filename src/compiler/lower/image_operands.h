// Takes the images and samplers of a module apart into plain values, which are constants where a
// launch or the source fixes them.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <array>
#include <optional>
#include <span>

namespace weft {

bool isImage(const llvm::Value* value);
bool isSampler(const llvm::Value* value);

struct ImageAxes {
  explicit ImageAxes(const llvm::Value* image);

  unsigned dimensions;
  unsigned count;  // With that of the layers.
};

// An ImageDescriptor's fields, with the format taken apart.
struct ImageValues {
  llvm::Value* pixels;
  std::array<llvm::Value*, 2> pitch;
  std::array<llvm::Value*, 3> size;
  llvm::Value* order;
  llvm::Value* type;
  llvm::Value* isOrdinary;
  llvm::Value* levels;
};

class ImageOperands {
 public:
  // `imageWords` is as in VariantRequest, or empty.
  ImageOperands(const llvm::Function& kernel, std::span<const uint32_t> imageWords);

  ImageValues describe(llvm::IRBuilder<>& builder, llvm::Value* image);
  llvm::Value* samplerBits(llvm::IRBuilder<>& builder, llvm::Value* sampler) const;

 private:
  std::optional<uint32_t> knownWord(const llvm::Value* value) const;
  ImageValues load(llvm::IRBuilder<>& builder, llvm::Value* image) const;

  llvm::DenseMap<const llvm::Value*, uint32_t> argumentWords_;
  llvm::DenseMap<const llvm::Value*, ImageValues> loadedArguments_;
};

// The upper half of a SamplerDescriptor.
llvm::Value* lodLimits(llvm::IRBuilder<>& builder, llvm::Value* sampler);

// Makes words of the samplers that the source spells out, for those that are chosen or passed on at
// run time. Their bits are no longer known afterwards.
void lowerSamplerInitializers(llvm::Module& module);

}  // namespace weft
