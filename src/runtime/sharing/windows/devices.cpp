#include "runtime/sharing/windows/devices.h"

#include <d3d11.h>
#include <d3d9.h>

// It needs Direct3D 9's types.
#include <dxvahd.h>

#include <algorithm>

namespace weft::direct3d {

const DeviceKind& deviceKind(cl_context_properties property) {
#define WEFT_KIND(property, version, Interface)        \
  {                                                    \
    property, version, #Interface, __uuidof(Interface) \
  }
  static const DeviceKind kinds[] = {
      WEFT_KIND(CL_CONTEXT_ADAPTER_D3D9_KHR, version9, IDirect3DDevice9),
      WEFT_KIND(CL_CONTEXT_ADAPTER_D3D9EX_KHR, version9, IDirect3DDevice9Ex),
      WEFT_KIND(CL_CONTEXT_ADAPTER_DXVA_KHR, version9, IDXVAHD_Device),
      WEFT_KIND(CL_CONTEXT_D3D10_DEVICE_KHR, version10, ID3D10Device),
      WEFT_KIND(CL_CONTEXT_D3D11_DEVICE_KHR, version11, ID3D11Device)};
#undef WEFT_KIND
  return *std::ranges::find(kinds, property, &DeviceKind::property);
}

IUnknown* Devices::find(cl_context_properties property) const {
  const auto found = devices_.find(property);
  return found == devices_.end() ? nullptr : found->second.get();
}

// Direct3D 11 has kept the interface of Direct3D 10.
void Devices::allowSeveralThreads() const {
  if (const auto device = as<ID3D10Multithread>(devices_.begin()->second.get()))
    device->SetMultithreadProtected(TRUE);
}

}  // namespace weft::direct3d
