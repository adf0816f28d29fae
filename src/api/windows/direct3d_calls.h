// The entry points for sharing with Direct3D, of which Khronos's headers give only the types.
#pragma once

#include <CL/cl_d3d11.h>

// After Direct3D 11's, which includes the headers of Direct3D 10 in the order that they demand.
#include <CL/cl_d3d10.h>
#include <CL/cl_dx9_media_sharing.h>

#include <type_traits>

// Applies X to the name of each.
#define WEFT_DIRECT3D_CALLS(X)            \
  X(clGetDeviceIDsFromD3D10KHR)           \
  X(clCreateFromD3D10BufferKHR)           \
  X(clCreateFromD3D10Texture2DKHR)        \
  X(clCreateFromD3D10Texture3DKHR)        \
  X(clEnqueueAcquireD3D10ObjectsKHR)      \
  X(clEnqueueReleaseD3D10ObjectsKHR)      \
  X(clGetDeviceIDsFromD3D11KHR)           \
  X(clCreateFromD3D11BufferKHR)           \
  X(clCreateFromD3D11Texture2DKHR)        \
  X(clCreateFromD3D11Texture3DKHR)        \
  X(clEnqueueAcquireD3D11ObjectsKHR)      \
  X(clEnqueueReleaseD3D11ObjectsKHR)      \
  X(clGetDeviceIDsFromDX9MediaAdapterKHR) \
  X(clCreateFromDX9MediaSurfaceKHR)       \
  X(clEnqueueAcquireDX9MediaSurfacesKHR)  \
  X(clEnqueueReleaseDX9MediaSurfacesKHR)

#define WEFT_DECLARE(name) extern "C" std::remove_pointer_t<name##_fn> name;
WEFT_DIRECT3D_CALLS(WEFT_DECLARE)
#undef WEFT_DECLARE
