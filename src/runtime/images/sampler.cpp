#include "runtime/images/sampler.h"

#include <cmath>

#include "support/default_float_state.h"

namespace weft {
namespace {

// OpenCL C's CLK_FILTER_NEAREST and CLK_FILTER_LINEAR.
constexpr uint32_t filterNearest = 0x10;
constexpr uint32_t filterLinear = 0x20;

uint16_t inSteps(float lod) {
  constexpr float highest = std::numeric_limits<uint16_t>::max() / SamplerDescriptor::lodSteps;
  return std::lround(std::clamp(lod, 0.0F, highest) * SamplerDescriptor::lodSteps);
}

}  // namespace

SamplerDescriptor Sampler::descriptor() const {
  const DefaultFloatState floatState;
  const uint16_t lodMin = inSteps(modes_.lodMin);
  // OpenCL C has its addressing modes in the API's order.
  const uint32_t bits =
      modes_.isNormalized | (modes_.addressing - CL_ADDRESS_NONE) << 1 |
      (modes_.filter == CL_FILTER_LINEAR ? filterLinear : filterNearest) |
      (modes_.mipFilter == CL_FILTER_LINEAR ? SamplerDescriptor::mipFilterLinear : 0) |
      (lodMin > 0 ? SamplerDescriptor::hasLodMin : 0);
  return {bits, lodMin, static_cast<uint16_t>(~inSteps(modes_.lodMax))};
}

}  // namespace weft
