// Sampler objects.

#include "runtime/images/sampler.h"

#include <bit>
#include <cmath>

#include "api/answer.h"
#include "api/boundary.h"
#include "api/handles.h"
#include "api/property_list.h"
#include "support/default_float_state.h"

using namespace weft;

namespace {

bool checkedNormalized(cl_ulong value) {
  require(value == CL_TRUE || value == CL_FALSE, CL_INVALID_VALUE,
          "normalized_coords is {}, which is neither CL_TRUE nor CL_FALSE", value);
  return value == CL_TRUE;
}

cl_addressing_mode checkedAddressing(cl_ulong value) {
  require(value >= CL_ADDRESS_NONE && value <= CL_ADDRESS_MIRRORED_REPEAT, CL_INVALID_VALUE,
          "addressing_mode {:#x} is unknown", value);
  return value;
}

cl_filter_mode checkedFilter(const char* name, cl_ulong value) {
  require(value == CL_FILTER_NEAREST || value == CL_FILTER_LINEAR, CL_INVALID_VALUE,
          "{} {:#x} is unknown", name, value);
  return value;
}

// The float lies at the start of the value.
float checkedLod(const char* name, cl_ulong value) {
  const DefaultFloatState floatState;  // Even a test of a denormal raises a flag.
  const auto lod = std::bit_cast<float>(static_cast<uint32_t>(value));
  require(!std::isnan(lod), CL_INVALID_VALUE, "{} is NaN", name);
  return lod;
}

void setMode(SamplerModes& modes, cl_sampler_properties name, cl_ulong value) {
  switch (name) {
    case CL_SAMPLER_NORMALIZED_COORDS: modes.isNormalized = checkedNormalized(value); break;
    case CL_SAMPLER_ADDRESSING_MODE: modes.addressing = checkedAddressing(value); break;
    case CL_SAMPLER_FILTER_MODE: modes.filter = checkedFilter("filter_mode", value); break;
    case CL_SAMPLER_MIP_FILTER_MODE_KHR:
      modes.mipFilter = checkedFilter("CL_SAMPLER_MIP_FILTER_MODE_KHR", value);
      break;
    case CL_SAMPLER_LOD_MIN_KHR: modes.lodMin = checkedLod("CL_SAMPLER_LOD_MIN_KHR", value); break;
    case CL_SAMPLER_LOD_MAX_KHR: modes.lodMax = checkedLod("CL_SAMPLER_LOD_MAX_KHR", value); break;
    default: fail(CL_INVALID_VALUE, "sampler_properties has the unknown name {:#x}", name);
  }
}

}  // namespace

cl_sampler clCreateSampler(cl_context contextHandle, cl_bool normalized,
                           cl_addressing_mode addressing, cl_filter_mode filter,
                           cl_int* errorCode) {
  return apiCreate(contextHandle, errorCode, [&] {
    auto& context = checked<Context>(contextHandle);
    const SamplerModes modes = {checkedNormalized(normalized), checkedAddressing(addressing),
                                checkedFilter("filter_mode", filter)};
    return make<Sampler>(context, modes, std::vector<cl_sampler_properties>());
  });
}

cl_sampler clCreateSamplerWithProperties(cl_context contextHandle,
                                         const cl_sampler_properties* properties,
                                         cl_int* errorCode) {
  return apiCreate(contextHandle, errorCode, [&] {
    auto& context = checked<Context>(contextHandle);
    SamplerModes modes;
    auto list = readProperties(properties, CL_INVALID_VALUE,
                               [&](auto name, auto value) { setMode(modes, name, value); });
    return make<Sampler>(context, modes, std::move(list));
  });
}

cl_int clRetainSampler(cl_sampler sampler) {
  return apiCall(sampler, [&] { retainHandle<Sampler>(sampler); });
}

cl_int clReleaseSampler(cl_sampler sampler) {
  return apiCall(sampler, [&] { releaseHandle<Sampler>(sampler); });
}

cl_int clGetSamplerInfo(cl_sampler samplerHandle, cl_sampler_info name, size_t capacity,
                        void* value, size_t* sizeResult) {
  return apiCall(samplerHandle, [&] {
    const Sampler& sampler = checked<Sampler>(samplerHandle);
    const SamplerModes& modes = sampler.modes();
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_SAMPLER_REFERENCE_COUNT: return answer.set<cl_uint>(sampler.applicationCount());
      case CL_SAMPLER_CONTEXT: return answer.set<cl_context>(&sampler.context());
      case CL_SAMPLER_NORMALIZED_COORDS: return answer.set<cl_bool>(modes.isNormalized);
      case CL_SAMPLER_ADDRESSING_MODE: return answer.set<cl_addressing_mode>(modes.addressing);
      case CL_SAMPLER_FILTER_MODE: return answer.set<cl_filter_mode>(modes.filter);
      case CL_SAMPLER_MIP_FILTER_MODE_KHR: return answer.set<cl_filter_mode>(modes.mipFilter);
      case CL_SAMPLER_LOD_MIN_KHR: return answer.set<cl_float>(modes.lodMin);
      case CL_SAMPLER_LOD_MAX_KHR: return answer.set<cl_float>(modes.lodMax);
      case CL_SAMPLER_PROPERTIES: return answer.setArray(sampler.properties());
      default: rejectQuery(name);
    }
  });
}
