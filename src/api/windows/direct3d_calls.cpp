// cl_khr_d3d10_sharing, cl_khr_d3d11_sharing and cl_khr_dx9_media_sharing.
#include "api/windows/direct3d_calls.h"

#include "api/boundary.h"
#include "api/handles.h"
#include "api/parameters.h"
#include "api/sharing.h"
#include "api/submit.h"
#include "runtime/objects/platform.h"
#include "runtime/sharing/hand_over.h"
#include "runtime/sharing/windows/resource.h"

using namespace weft;
using namespace weft::direct3d;

namespace {

void checkEither(const char* argument, cl_uint value, cl_uint one, cl_uint other) {
  require(value == one || value == other, CL_INVALID_VALUE,
          "{} is {:#x}, and neither {:#x} nor {:#x}", argument, value, one, other);
}

// Everything is copied, so any device suits any of Direct3D's.
void listDevices(bool isValidObject, cl_uint capacity, cl_device_id* devices, cl_uint* count) {
  require(isValidObject, CL_DEVICE_NOT_FOUND, "d3d_object is not what d3d_device_source says");
  listObjects(Device::roots(), "devices", capacity, devices, count);
}

std::shared_ptr<Devices> checkedDevices(const Context& context, const Version& version) {
  auto devices = std::dynamic_pointer_cast<Devices>(context.graphics());
  require(devices && &devices->version() == &version, CL_INVALID_CONTEXT,
          "the context was not created from a device of {}", version.name);
  return devices;
}

Ref<Memory> share(cl_context contextHandle, const Version& version, cl_mem_flags flags,
                  cl_mem_object_type type, void* resource, cl_uint subresource) {
  auto& context = checked<Context>(contextHandle);
  const std::shared_ptr<Devices> devices = checkedDevices(context, version);
  checkSharingFlags(flags);
  return makeMemoryFor(context, flags, openSubresource(devices, type, resource, subresource));
}

void handOver(cl_command_queue queueHandle, const Version& version, cl_command_type type,
              cl_uint count, const cl_mem* handles, const EventParameters& events) {
  auto& queue = checked<Queue>(queueHandle);
  const std::shared_ptr<Devices> devices = checkedDevices(queue.context(), version);
  const bool acquires = type == version.acquire;
  const std::vector<Ref<Memory>> objects = checkedSharedObjects(
      queue.context(), count, handles, [&](const Memory& memory, const char* argument) {
        const auto* resource = originalOf<Resource>(memory);
        require(resource, CL_INVALID_MEM_OBJECT, "{} was not created from a resource of {}",
                argument, version.name);
        require(!acquires || !resource->isAcquired, version.alreadyAcquired,
                "{} has already been acquired", argument);
        require(acquires || resource->isAcquired, version.notAcquired, "{} has not been acquired",
                argument);
      });

  const Ref<Command> command = sharing::makeHandOver(queue, type, objects);
  const bool isDone =
      count == 0 || sharing::copyInAdvance(*command, checkedWaitList(queue.context(), type, events),
                                           devices->implicitSync());
  if (!isDone) devices->allowSeveralThreads();
  submit(command, events);
  for (const Ref<Memory>& memory : objects) originalOf<Resource>(*memory)->isAcquired = acquires;
  if (!isDone) devices->implicitSync().postpone(*command);
}

}  // namespace

cl_int clGetDeviceIDsFromD3D10KHR(cl_platform_id platform, cl_d3d10_device_source_khr source,
                                  void* object, cl_d3d10_device_set_khr set, cl_uint capacity,
                                  cl_device_id* devices, cl_uint* count) {
  return apiCall(platform, [&] {
    checked<Platform>(platform);
    checkEither("d3d_device_source", source, CL_D3D10_DEVICE_KHR, CL_D3D10_DXGI_ADAPTER_KHR);
    checkEither("d3d_device_set", set, CL_PREFERRED_DEVICES_FOR_D3D10_KHR,
                CL_ALL_DEVICES_FOR_D3D10_KHR);
    listDevices(source == CL_D3D10_DEVICE_KHR ? as<ID3D10Device>(object) != nullptr
                                              : as<IDXGIAdapter>(object) != nullptr,
                capacity, devices, count);
  });
}

cl_mem clCreateFromD3D10BufferKHR(cl_context context, cl_mem_flags flags, ID3D10Buffer* resource,
                                  cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] {
    return share(context, version10, flags, CL_MEM_OBJECT_BUFFER, resource, 0);
  });
}

cl_mem clCreateFromD3D10Texture2DKHR(cl_context context, cl_mem_flags flags,
                                     ID3D10Texture2D* resource, UINT subresource,
                                     cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] {
    return share(context, version10, flags, CL_MEM_OBJECT_IMAGE2D, resource, subresource);
  });
}

cl_mem clCreateFromD3D10Texture3DKHR(cl_context context, cl_mem_flags flags,
                                     ID3D10Texture3D* resource, UINT subresource,
                                     cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] {
    return share(context, version10, flags, CL_MEM_OBJECT_IMAGE3D, resource, subresource);
  });
}

cl_int clEnqueueAcquireD3D10ObjectsKHR(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                                       cl_uint numEvents, const cl_event* waitList,
                                       cl_event* event) {
  return apiCall(queue, [&] {
    handOver(queue, version10, version10.acquire, count, objects, {numEvents, waitList, event});
  });
}

cl_int clEnqueueReleaseD3D10ObjectsKHR(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                                       cl_uint numEvents, const cl_event* waitList,
                                       cl_event* event) {
  return apiCall(queue, [&] {
    handOver(queue, version10, version10.release, count, objects, {numEvents, waitList, event});
  });
}

cl_int clGetDeviceIDsFromD3D11KHR(cl_platform_id platform, cl_d3d11_device_source_khr source,
                                  void* object, cl_d3d11_device_set_khr set, cl_uint capacity,
                                  cl_device_id* devices, cl_uint* count) {
  return apiCall(platform, [&] {
    checked<Platform>(platform);
    checkEither("d3d_device_source", source, CL_D3D11_DEVICE_KHR, CL_D3D11_DXGI_ADAPTER_KHR);
    checkEither("d3d_device_set", set, CL_PREFERRED_DEVICES_FOR_D3D11_KHR,
                CL_ALL_DEVICES_FOR_D3D11_KHR);
    listDevices(source == CL_D3D11_DEVICE_KHR ? as<ID3D11Device>(object) != nullptr
                                              : as<IDXGIAdapter>(object) != nullptr,
                capacity, devices, count);
  });
}

cl_mem clCreateFromD3D11BufferKHR(cl_context context, cl_mem_flags flags, ID3D11Buffer* resource,
                                  cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] {
    return share(context, version11, flags, CL_MEM_OBJECT_BUFFER, resource, 0);
  });
}

cl_mem clCreateFromD3D11Texture2DKHR(cl_context context, cl_mem_flags flags,
                                     ID3D11Texture2D* resource, UINT subresource,
                                     cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] {
    return share(context, version11, flags, CL_MEM_OBJECT_IMAGE2D, resource, subresource);
  });
}

cl_mem clCreateFromD3D11Texture3DKHR(cl_context context, cl_mem_flags flags,
                                     ID3D11Texture3D* resource, UINT subresource,
                                     cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] {
    return share(context, version11, flags, CL_MEM_OBJECT_IMAGE3D, resource, subresource);
  });
}

cl_int clEnqueueAcquireD3D11ObjectsKHR(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                                       cl_uint numEvents, const cl_event* waitList,
                                       cl_event* event) {
  return apiCall(queue, [&] {
    handOver(queue, version11, version11.acquire, count, objects, {numEvents, waitList, event});
  });
}

cl_int clEnqueueReleaseD3D11ObjectsKHR(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                                       cl_uint numEvents, const cl_event* waitList,
                                       cl_event* event) {
  return apiCall(queue, [&] {
    handOver(queue, version11, version11.release, count, objects, {numEvents, waitList, event});
  });
}

cl_int clGetDeviceIDsFromDX9MediaAdapterKHR(cl_platform_id platform, cl_uint adapterCount,
                                            cl_dx9_media_adapter_type_khr* types, void* adapters,
                                            cl_dx9_media_adapter_set_khr set, cl_uint capacity,
                                            cl_device_id* devices, cl_uint* count) {
  return apiCall(platform, [&] {
    checked<Platform>(platform);
    requiredList("num_media_adapters", adapterCount, "media_adapters_type", types);
    require(adapters, CL_INVALID_VALUE, "media_adapters is NULL");
    for (cl_uint i = 0; i < adapterCount; ++i) {
      const cl_context_properties property = propertyFor(types[i]);
      require(property, CL_INVALID_VALUE,
              "media_adapters_type[{}] is {:#x}, which is no type of adapter", i, types[i]);
      const DeviceKind& kind = deviceKind(property);
      require(kind.find(static_cast<void**>(adapters)[i]) != nullptr, CL_INVALID_VALUE,
              "media_adapters[{}] is not an {}", i, kind.interfaceName);
    }
    checkEither("media_adapter_set", set, CL_PREFERRED_DEVICES_FOR_DX9_MEDIA_ADAPTER_KHR,
                CL_ALL_DEVICES_FOR_DX9_MEDIA_ADAPTER_KHR);
    listDevices(true, capacity, devices, count);
  });
}

cl_mem clCreateFromDX9MediaSurfaceKHR(cl_context contextHandle, cl_mem_flags flags,
                                      cl_dx9_media_adapter_type_khr adapterType, void* info,
                                      cl_uint plane, cl_int* errorCode) {
  return apiCreate(contextHandle, errorCode, [&] {
    auto& context = checked<Context>(contextHandle);
    const std::shared_ptr<Devices> devices = checkedDevices(context, version9);
    checkSharingFlags(flags);
    return makeMemoryFor(
        context, flags,
        Surface::open(devices, adapterType, static_cast<cl_dx9_surface_info_khr*>(info), plane));
  });
}

cl_int clEnqueueAcquireDX9MediaSurfacesKHR(cl_command_queue queue, cl_uint count,
                                           const cl_mem* objects, cl_uint numEvents,
                                           const cl_event* waitList, cl_event* event) {
  return apiCall(queue, [&] {
    handOver(queue, version9, version9.acquire, count, objects, {numEvents, waitList, event});
  });
}

cl_int clEnqueueReleaseDX9MediaSurfacesKHR(cl_command_queue queue, cl_uint count,
                                           const cl_mem* objects, cl_uint numEvents,
                                           const cl_event* waitList, cl_event* event) {
  return apiCall(queue, [&] {
    handOver(queue, version9, version9.release, count, objects, {numEvents, waitList, event});
  });
}
