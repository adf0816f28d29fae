// The Direct3D devices that a context was created from. Weft calls only their methods, and so never
// loads Direct3D itself.
//
// A device may not be safe for two threads, or the application may hold its lock. So the thread
// that enqueues an acquire or a release makes its copies, unless that waits for a user event: see
// implicit_sync.h.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "runtime/sharing/graphics_context.h"
#include "runtime/sharing/windows/com.h"
#include "support/direct3d_codes.h"

namespace weft::direct3d {

// What the three extensions call the same things.
struct Version {
  const char* name;
  cl_int invalidDevice, invalidResource, alreadyAcquired, notAcquired;
  cl_command_type acquire, release;
};

inline constexpr Version version9 = {"Direct3D 9",
                                     CL_INVALID_DX9_MEDIA_ADAPTER_KHR,
                                     CL_INVALID_DX9_MEDIA_SURFACE_KHR,
                                     CL_DX9_MEDIA_SURFACE_ALREADY_ACQUIRED_KHR,
                                     CL_DX9_MEDIA_SURFACE_NOT_ACQUIRED_KHR,
                                     CL_COMMAND_ACQUIRE_DX9_MEDIA_SURFACES_KHR,
                                     CL_COMMAND_RELEASE_DX9_MEDIA_SURFACES_KHR};
inline constexpr Version version10 = {"Direct3D 10",
                                      CL_INVALID_D3D10_DEVICE_KHR,
                                      CL_INVALID_D3D10_RESOURCE_KHR,
                                      CL_D3D10_RESOURCE_ALREADY_ACQUIRED_KHR,
                                      CL_D3D10_RESOURCE_NOT_ACQUIRED_KHR,
                                      CL_COMMAND_ACQUIRE_D3D10_OBJECTS_KHR,
                                      CL_COMMAND_RELEASE_D3D10_OBJECTS_KHR};
inline constexpr Version version11 = {"Direct3D 11",
                                      CL_INVALID_D3D11_DEVICE_KHR,
                                      CL_INVALID_D3D11_RESOURCE_KHR,
                                      CL_D3D11_RESOURCE_ALREADY_ACQUIRED_KHR,
                                      CL_D3D11_RESOURCE_NOT_ACQUIRED_KHR,
                                      CL_COMMAND_ACQUIRE_D3D11_OBJECTS_KHR,
                                      CL_COMMAND_RELEASE_D3D11_OBJECTS_KHR};

// What a property of a context takes.
struct DeviceKind {
  cl_context_properties property;
  const Version& version;
  const char* interfaceName;
  const GUID& id;

  Held<IUnknown> find(void* object) const {
    return Held<IUnknown>(static_cast<IUnknown*>(queryInterface(object, id)));
  }
};

// `property` is one of the five for Direct3D.
const DeviceKind& deviceKind(cl_context_properties property);

class Devices final : public sharing::GraphicsContext {
 public:
  // Only Direct3D 9 can have several.
  using ByProperty = std::map<cl_context_properties, Held<IUnknown>>;

  explicit Devices(ByProperty devices) : devices_(std::move(devices)) {}

  const Version& version() const { return deviceKind(devices_.begin()->first).version; }
  // Null if the context was created without that property.
  IUnknown* find(cl_context_properties property) const;

  // For when a copy is going to run while the application goes on. Direct3D 9 cannot be told.
  void allowSeveralThreads() const;

 private:
  friend class Resource;

  ByProperty devices_;
  std::mutex copyMutex_;
  std::mutex partsMutex_;
  std::set<std::pair<void*, cl_uint>> sharedParts_;
};

}  // namespace weft::direct3d
