#include "../absent_extensions.h"
#include "../dispatch_entry.h"

namespace weft {

// The headers give the Direct3D entries no types outside Windows. These agree with theirs in all
// that a call depends on: the number of parameters, each of which is an integer or a pointer.
using ListDevices = cl_int(cl_platform_id, cl_uint, void*, cl_uint, cl_uint, void*, void*);
using ListMediaDevices = cl_int(cl_platform_id, cl_uint, void*, void*, cl_uint, cl_uint, void*,
                                void*);
using ShareBuffer = cl_mem(cl_context, cl_mem_flags, void*, cl_int*);
using ShareTexture = cl_mem(cl_context, cl_mem_flags, void*, cl_uint, cl_int*);
using ShareSurface = cl_mem(cl_context, cl_mem_flags, cl_uint, void*, cl_uint, cl_int*);
using HandOver = cl_int(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*,
                        cl_event*);

#define WINDOWS_ONLY(name, extension, Type) \
  DispatchEntry(                            \
      #name, SLOT(name),                    \
      untyped<Type>(refuse<#name, #extension ", which needs Windows", CL_INVALID_OPERATION>))

std::span<const DispatchEntry> direct3dEntries() {
  static const DispatchEntry entries[] = {
      WINDOWS_ONLY(clGetDeviceIDsFromD3D10KHR, cl_khr_d3d10_sharing, ListDevices),
      WINDOWS_ONLY(clCreateFromD3D10BufferKHR, cl_khr_d3d10_sharing, ShareBuffer),
      WINDOWS_ONLY(clCreateFromD3D10Texture2DKHR, cl_khr_d3d10_sharing, ShareTexture),
      WINDOWS_ONLY(clCreateFromD3D10Texture3DKHR, cl_khr_d3d10_sharing, ShareTexture),
      WINDOWS_ONLY(clEnqueueAcquireD3D10ObjectsKHR, cl_khr_d3d10_sharing, HandOver),
      WINDOWS_ONLY(clEnqueueReleaseD3D10ObjectsKHR, cl_khr_d3d10_sharing, HandOver),
      WINDOWS_ONLY(clGetDeviceIDsFromD3D11KHR, cl_khr_d3d11_sharing, ListDevices),
      WINDOWS_ONLY(clCreateFromD3D11BufferKHR, cl_khr_d3d11_sharing, ShareBuffer),
      WINDOWS_ONLY(clCreateFromD3D11Texture2DKHR, cl_khr_d3d11_sharing, ShareTexture),
      WINDOWS_ONLY(clCreateFromD3D11Texture3DKHR, cl_khr_d3d11_sharing, ShareTexture),
      WINDOWS_ONLY(clCreateFromDX9MediaSurfaceKHR, cl_khr_dx9_media_sharing, ShareSurface),
      WINDOWS_ONLY(clEnqueueAcquireD3D11ObjectsKHR, cl_khr_d3d11_sharing, HandOver),
      WINDOWS_ONLY(clEnqueueReleaseD3D11ObjectsKHR, cl_khr_d3d11_sharing, HandOver),
      WINDOWS_ONLY(clGetDeviceIDsFromDX9MediaAdapterKHR, cl_khr_dx9_media_sharing,
                   ListMediaDevices),
      WINDOWS_ONLY(clEnqueueAcquireDX9MediaSurfacesKHR, cl_khr_dx9_media_sharing, HandOver),
      WINDOWS_ONLY(clEnqueueReleaseDX9MediaSurfacesKHR, cl_khr_dx9_media_sharing, HandOver),
  };
  return entries;
}

}  // namespace weft
