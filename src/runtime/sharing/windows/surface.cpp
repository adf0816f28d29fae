// The surfaces of Direct3D 9.
#include "os/probe.h"
#include "runtime/sharing/windows/resource.h"
#include "support/error.h"

namespace weft::direct3d {
namespace {

// Both have a plane of luminance, and then the colour of each square of four pixels. The first has
// U and V side by side, and the second a plane of V and one of U, whose rows have half the pitch.
constexpr DWORD nv12 = MAKEFOURCC('N', 'V', '1', '2');
constexpr DWORD yv12 = MAKEFOURCC('Y', 'V', '1', '2');

cl_uint planeCount(DWORD format) {
  if (format == nv12) return 2;
  return format == yv12 ? 3 : 1;
}

cl_image_format checkedFormat(DWORD format, cl_uint plane) {
  switch (format) {
    case nv12: return {static_cast<cl_channel_order>(plane == 0 ? CL_R : CL_RG), CL_UNORM_INT8};
    case yv12:
    case D3DFMT_L8: return {CL_R, CL_UNORM_INT8};
    case D3DFMT_L16: return {CL_R, CL_UNORM_INT16};
    case D3DFMT_R16F: return {CL_R, CL_HALF_FLOAT};
    case D3DFMT_R32F: return {CL_R, CL_FLOAT};
    case D3DFMT_A8: return {CL_A, CL_UNORM_INT8};
    case D3DFMT_A8L8: return {CL_RG, CL_UNORM_INT8};
    case D3DFMT_G16R16: return {CL_RG, CL_UNORM_INT16};
    case D3DFMT_G16R16F: return {CL_RG, CL_HALF_FLOAT};
    case D3DFMT_G32R32F: return {CL_RG, CL_FLOAT};
    case D3DFMT_A8B8G8R8:
    case D3DFMT_X8B8G8R8: return {CL_RGBA, CL_UNORM_INT8};
    case D3DFMT_A16B16G16R16: return {CL_RGBA, CL_UNORM_INT16};
    case D3DFMT_A16B16G16R16F: return {CL_RGBA, CL_HALF_FLOAT};
    case D3DFMT_A32B32G32R32F: return {CL_RGBA, CL_FLOAT};
    case D3DFMT_A8R8G8B8:
    case D3DFMT_X8R8G8B8: return {CL_BGRA, CL_UNORM_INT8};
    default:
      fail(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
           "the Direct3D 9 format {:#x} matches no image format", format);
  }
}

sharing::MemoryShape checkedShape(const D3DSURFACE_DESC& description, cl_uint plane) {
  const cl_image_format format = checkedFormat(description.Format, plane);
  require(plane < planeCount(description.Format), CL_INVALID_VALUE,
          "plane is {}, but the surface has only {}", plane, planeCount(description.Format));
  const UINT step = plane == 0 ? 1 : 2;
  require(description.Width >= step && description.Height >= step, CL_INVALID_VALUE,
          "the surface is too small to have a pixel in plane {}", plane);
  return {CL_MEM_OBJECT_IMAGE2D, {description.Width / step, description.Height / step, 1}, format};
}

class Plane final : public Surface {
 public:
  Plane(const std::shared_ptr<Devices>& devices, Held<IDirect3DDevice9> device,
        Held<IDirect3DSurface9> surface, const D3DSURFACE_DESC& description, cl_uint plane)
      : Surface(devices, surface.get(), plane, checkedShape(description, plane)),
        device_(std::move(device)),
        surface_(std::move(surface)),
        description_(description) {}

 private:
  Pitched<std::byte> planeIn(const D3DLOCKED_RECT& locked) const {
    auto* start = static_cast<std::byte*>(locked.pBits);
    const size_t pitch = locked.Pitch;
    if (part() == 0) return {start, pitch};
    start += pitch * description_.Height;
    if (description_.Format == nv12) return {start, pitch};
    return {start + (part() - 1) * (pitch / 2) * (description_.Height / 2), pitch / 2};
  }

  HRESULT lock(IDirect3DSurface9& surface, Direction direction, Visit visit) const {
    D3DLOCKED_RECT locked{};
    const HRESULT result =
        surface.LockRect(&locked, nullptr, direction == Direction::toOpenCl ? D3DLOCK_READONLY : 0);
    if (FAILED(result)) return result;
    visit(planeIn(locked));
    return surface.UnlockRect();
  }

  // Of what cannot be locked, only a render target can be read.
  void download(IDirect3DSurface9& stage) const {
    Held<IDirect3DSurface9> target;
    if (!(description_.Usage & D3DUSAGE_RENDERTARGET)) {
      check(
          device_->CreateRenderTarget(description_.Width, description_.Height, description_.Format,
                                      D3DMULTISAMPLE_NONE, 0, FALSE, Into(target), nullptr),
          "a render target");
      check(device_->StretchRect(surface_.get(), nullptr, target.get(), nullptr, D3DTEXF_NONE),
            "a copy");
    }
    check(device_->GetRenderTargetData(target ? target.get() : surface_.get(), &stage), "a copy");
  }

  // Nothing in a surface's description tells whether it can be locked.
  void map(Direction direction, Visit visit) override {
    if (SUCCEEDED(lock(*surface_, direction, visit))) return;
    Held<IDirect3DSurface9> stage;
    check(device_->CreateOffscreenPlainSurface(description_.Width, description_.Height,
                                               description_.Format, D3DPOOL_SYSTEMMEM, Into(stage),
                                               nullptr),
          "a staging surface");
    // A write has to keep the other planes.
    if (direction == Direction::toOpenCl || planeCount(description_.Format) > 1) download(*stage);
    check(lock(*stage, direction, visit), "a copy");
    if (direction == Direction::toDirect3d)
      check(device_->UpdateSurface(stage.get(), nullptr, surface_.get(), nullptr), "a copy");
  }

  Held<IDirect3DDevice9> device_;
  Held<IDirect3DSurface9> surface_;
  D3DSURFACE_DESC description_;
};

}  // namespace

cl_context_properties propertyFor(cl_dx9_media_adapter_type_khr adapterType) {
  switch (adapterType) {
    case CL_ADAPTER_D3D9_KHR: return CL_CONTEXT_ADAPTER_D3D9_KHR;
    case CL_ADAPTER_D3D9EX_KHR: return CL_CONTEXT_ADAPTER_D3D9EX_KHR;
    case CL_ADAPTER_DXVA_KHR: return CL_CONTEXT_ADAPTER_DXVA_KHR;
    default: return 0;
  }
}

std::unique_ptr<Surface> Surface::open(const std::shared_ptr<Devices>& devices,
                                       cl_dx9_media_adapter_type_khr adapterType,
                                       const cl_dx9_surface_info_khr* given, cl_uint plane) {
  constexpr cl_int invalid = CL_INVALID_DX9_MEDIA_SURFACE_KHR;
  IUnknown* adapter = devices->find(propertyFor(adapterType));
  require(adapter, CL_INVALID_OPERATION, "the context has no adapter of the type {:#x}",
          adapterType);
  cl_dx9_surface_info_khr info{};
  require(copyIfReadable(&info, given, sizeof info), invalid, "surface_info cannot be read");
  Held<IDirect3DSurface9> surface = as<IDirect3DSurface9>(info.resource);
  require(surface != nullptr, invalid,
          "the resource in surface_info is not a surface of Direct3D 9");

  Held<IDirect3DDevice9> device;
  check(surface->GetDevice(Into(device)), "a look at the surface");
  // A device of DXVA-HD does not tell which of Direct3D it stands on.
  require(adapterType == CL_ADAPTER_DXVA_KHR || isSameObject(device.get(), adapter), invalid,
          "the surface belongs to another device than the context was created from");
  D3DSURFACE_DESC description;
  check(surface->GetDesc(&description), "a look at the surface");
  require(description.Pool == D3DPOOL_DEFAULT, invalid, "the surface is not in D3DPOOL_DEFAULT");
  require(description.MultiSampleType == D3DMULTISAMPLE_NONE, invalid,
          "the surface is multisampled");

  auto opened =
      std::make_unique<Plane>(devices, std::move(device), std::move(surface), description, plane);
  opened->adapterType = adapterType;
  opened->info = info;
  return opened;
}

// For Direct3D 10 and 11, the specification leaves such a use undefined.
void Surface::checkUsable() const {
  require(isAcquired, CL_DX9_MEDIA_SURFACE_NOT_ACQUIRED_KHR,
          "a media surface has not been acquired");
}

}  // namespace weft::direct3d
