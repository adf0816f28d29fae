#include "api/direct3d.h"

#include "api/sharing.h"
#include "api/windows/direct3d_calls.h"
#include "runtime/sharing/windows/resource.h"
#include "support/error.h"

namespace weft {

using namespace direct3d;

namespace {

const Resource& checkedResource(const Memory& memory, const Version& version) {
  const auto* resource = originalOf<Resource>(memory);
  require(resource && &resource->version() == &version, version.invalidResource,
          "the memory object was not created from a resource of {}", version.name);
  return *resource;
}

const Surface& checkedSurface(const Memory& memory) {
  return static_cast<const Surface&>(checkedResource(memory, version9));
}

}  // namespace

std::shared_ptr<sharing::GraphicsContext> joinDirect3d(
    std::span<const Direct3dProperty> properties) {
  const Version& version = deviceKind(properties[0].name).version;
  for (const Direct3dProperty& property : properties)
    require(&deviceKind(property.name).version == &version, CL_INVALID_OPERATION,
            "properties has both {} and {}", properties[0].spelling, property.spelling);
  Devices::ByProperty devices;
  for (const auto& [name, spelling, value] : properties) {
    const DeviceKind& kind = deviceKind(name);
    require((devices[name] = kind.find(value)) != nullptr, version.invalidDevice,
            "{} in properties is not an {}", spelling, kind.interfaceName);
  }
  return std::make_shared<Devices>(std::move(devices));
}

void answerAboutDirect3d(const Context&, cl_context_info name, const Answer& answer) {
  switch (name) {
    case CL_CONTEXT_D3D10_PREFER_SHARED_RESOURCES_KHR:
    case CL_CONTEXT_D3D11_PREFER_SHARED_RESOURCES_KHR: return answer.set<cl_bool>(CL_FALSE);
    default: rejectQuery(name);
  }
}

void answerAboutDirect3d(const Memory& memory, cl_mem_info name, const Answer& answer) {
  switch (name) {
    case CL_MEM_D3D10_RESOURCE_KHR:
      return answer.set<void*>(checkedResource(memory, version10).object());
    case CL_MEM_D3D11_RESOURCE_KHR:
      return answer.set<void*>(checkedResource(memory, version11).object());
    case CL_MEM_DX9_MEDIA_ADAPTER_TYPE_KHR:
      return answer.set<cl_dx9_media_adapter_type_khr>(checkedSurface(memory).adapterType);
    case CL_MEM_DX9_MEDIA_SURFACE_INFO_KHR:
      return answer.set<cl_dx9_surface_info_khr>(checkedSurface(memory).info);
    default: rejectQuery(name);
  }
}

void answerAboutDirect3d(const Image& image, cl_image_info name, const Answer& answer) {
  switch (name) {
    case CL_IMAGE_D3D10_SUBRESOURCE_KHR:
      return answer.set<cl_uint>(checkedResource(image, version10).part());
    case CL_IMAGE_D3D11_SUBRESOURCE_KHR:
      return answer.set<cl_uint>(checkedResource(image, version11).part());
    case CL_IMAGE_DX9_MEDIA_PLANE_KHR: return answer.set<cl_uint>(checkedSurface(image).part());
    default: rejectQuery(name);
  }
}

}  // namespace weft
