// A sampler: how a kernel addresses and filters an image.
#pragma once

#include <span>
#include <vector>

#include "runtime/context.h"

namespace weft {

struct SamplerModes {
  bool isNormalized = true;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
  cl_filter_mode filter = CL_FILTER_NEAREST;
};

class Sampler final : public ContextObject<_cl_sampler> {
 public:
  Sampler(Context& context, SamplerModes modes, std::vector<cl_sampler_properties> properties)
      : ContextObject(context), modes_(modes), properties_(std::move(properties)) {}

  const SamplerModes& modes() const { return modes_; }
  // As the application gave them: empty for NULL, and otherwise with the final zero.
  std::span<const cl_sampler_properties> properties() const { return properties_; }

  // The CLK_* bits of OpenCL C, whose addressing modes are in the API's order.
  uint32_t bits() const {
    return modes_.isNormalized | (modes_.addressing - CL_ADDRESS_NONE) << 1 |
           (modes_.filter == CL_FILTER_LINEAR ? 0x20 : 0x10);
  }

 private:
  SamplerModes modes_;
  std::vector<cl_sampler_properties> properties_;
};

}  // namespace weft
