// Sampler objects.

#include "runtime/sampler.h"

#include "api/answer.h"
#include "api/boundary.h"
#include "api/handles.h"

using namespace weft;

namespace {

SamplerModes checkedModes(cl_ulong normalized, cl_ulong addressing, cl_ulong filter) {
  require(normalized == CL_TRUE || normalized == CL_FALSE, CL_INVALID_VALUE,
          "normalized_coords is {}, which is neither CL_TRUE nor CL_FALSE", normalized);
  require(addressing >= CL_ADDRESS_NONE && addressing <= CL_ADDRESS_MIRRORED_REPEAT,
          CL_INVALID_VALUE, "addressing_mode {:#x} is unknown", addressing);
  require(filter == CL_FILTER_NEAREST || filter == CL_FILTER_LINEAR, CL_INVALID_VALUE,
          "filter_mode {:#x} is unknown", filter);
  return {normalized == CL_TRUE, static_cast<cl_addressing_mode>(addressing),
          static_cast<cl_filter_mode>(filter)};
}

}  // namespace

cl_sampler clCreateSampler(cl_context contextHandle, cl_bool normalized,
                           cl_addressing_mode addressing, cl_filter_mode filter,
                           cl_int* errorCode) {
  return apiCreate(contextHandle, errorCode, [&] {
    auto& context = checked<Context>(contextHandle);
    return make<Sampler>(context, checkedModes(normalized, addressing, filter),
                         std::vector<cl_sampler_properties>());
  });
}

cl_sampler clCreateSamplerWithProperties(cl_context contextHandle,
                                         const cl_sampler_properties* properties,
                                         cl_int* errorCode) {
  return apiCreate(contextHandle, errorCode, [&] {
    auto& context = checked<Context>(contextHandle);
    std::optional<cl_ulong> normalized;
    std::optional<cl_ulong> addressing;
    std::optional<cl_ulong> filter;
    const auto valueOf = [&](cl_sampler_properties name) -> std::optional<cl_ulong>& {
      switch (name) {
        case CL_SAMPLER_NORMALIZED_COORDS: return normalized;
        case CL_SAMPLER_ADDRESSING_MODE: return addressing;
        case CL_SAMPLER_FILTER_MODE: return filter;
        default: fail(CL_INVALID_VALUE, "sampler_properties has the unknown name {:#x}", name);
      }
    };
    const cl_sampler_properties* end = properties;
    for (; end && *end; end += 2) {
      require(!valueOf(*end), CL_INVALID_VALUE, "sampler_properties repeats the name {:#x}", *end);
      valueOf(*end) = end[1];
    }
    const SamplerModes defaults;
    const SamplerModes modes =
        checkedModes(normalized.value_or(defaults.isNormalized),
                     addressing.value_or(defaults.addressing), filter.value_or(defaults.filter));
    return make<Sampler>(context, modes, std::vector(properties, end ? end + 1 : end));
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
      case CL_SAMPLER_PROPERTIES: return answer.setArray(sampler.properties());
      default: rejectQuery(name);
    }
  });
}
