// A sampler: how a kernel addresses and filters an image.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "runtime/objects/context.h"
#include "support/image_abi.h"

namespace weft {

struct SamplerModes {
  bool isNormalized = true;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
  cl_filter_mode filter = CL_FILTER_NEAREST;
  cl_filter_mode mipFilter = CL_FILTER_NEAREST;
  float lodMin = 0;
  float lodMax = std::numeric_limits<float>::max();
};

class Sampler final : public ContextObject<_cl_sampler> {
 public:
  Sampler(Context& context, SamplerModes modes, std::vector<cl_sampler_properties> properties)
      : ContextObject(context), modes_(modes), properties_(std::move(properties)) {}

  const SamplerModes& modes() const { return modes_; }
  // As the application gave them: empty for NULL, and otherwise with the final zero.
  std::span<const cl_sampler_properties> properties() const { return properties_; }
  SamplerDescriptor descriptor() const;

 private:
  SamplerModes modes_;
  std::vector<cl_sampler_properties> properties_;
};

}  // namespace weft
