// cl_khr_dx9_media_sharing.
#include <CL/cl_dx9_media_sharing.h>

// It needs Direct3D 9's types.
#include <dxvahd.h>

#include "runtime/sharing/windows/com.h"
#include "windows/graphics_fixture.h"

namespace weft::test {
namespace {

using direct3d::Held;
using direct3d::Into;
using Bytes = std::vector<cl_uchar>;
using Surface = Held<IDirect3DSurface9>;

constexpr UINT width = 12;
constexpr UINT height = 4;

// Wine has no DXVA-HD.
struct MockVideoDevice final : IUnknown {
  HRESULT WINAPI QueryInterface(const GUID& id, void** found) override {
    if (id != __uuidof(IDXVAHD_Device)) return E_NOINTERFACE;
    AddRef();
    *found = this;
    return S_OK;
  }
  ULONG WINAPI AddRef() override { return ++references; }
  ULONG WINAPI Release() override { return --references; }

  ULONG references = 0;
};

class MediaSurfaces : public GraphicsFixture {
 protected:
  void SetUp() override {
    Held<IDirect3D9Ex> library;
    ASSERT_EQ(Direct3DCreate9Ex(D3D_SDK_VERSION, Into(library)), S_OK);
    D3DPRESENT_PARAMETERS parameters = {.SwapEffect = D3DSWAPEFFECT_DISCARD, .Windowed = TRUE};
    ASSERT_EQ(library->CreateDeviceEx(0, D3DDEVTYPE_HAL, window.handle,
                                      D3DCREATE_SOFTWARE_VERTEXPROCESSING, &parameters, nullptr,
                                      Into(graphics)),
              S_OK);
    useContextWith({CL_CONTEXT_ADAPTER_D3D9_KHR, valueOf(graphics.get())});
  }

  // Null if Direct3D lacks the format.
  Surface plain(DWORD format, D3DPOOL pool = D3DPOOL_DEFAULT) const {
    Surface surface;
    graphics->CreateOffscreenPlainSurface(width, height, static_cast<D3DFORMAT>(format), pool,
                                          Into(surface), nullptr);
    return surface;
  }

  struct Rows {
    size_t bytes, count;
    size_t start = 0;  // Both count half pitches.
    size_t step = 2;
  };

  // Returns what the rows held, and writes any `bytes` to them.
  static Bytes exchange(const Surface& surface, Rows rows, const Bytes& bytes = {}) {
    D3DLOCKED_RECT locked{};
    EXPECT_EQ(surface->LockRect(&locked, nullptr, 0), S_OK);
    Bytes held;
    for (size_t y = 0; y < rows.count; ++y) {
      cl_uchar* row =
          static_cast<cl_uchar*>(locked.pBits) + (rows.start + y * rows.step) * (locked.Pitch / 2);
      held.insert(held.end(), row, row + rows.bytes);
      if (!bytes.empty()) std::memcpy(row, &bytes[y * rows.bytes], rows.bytes);
    }
    surface->UnlockRect();
    return held;
  }

  MemHandle share(const Surface& surface, cl_uint plane = 0,
                  cl_uint type = CL_ADAPTER_D3D9_KHR) const {
    cl_dx9_surface_info_khr description = {surface.get()};
    return create(createImage, context, 0, type, &description, plane);
  }
  cl_int refusalOf(void* surface, cl_uint plane = 0, cl_uint type = CL_ADAPTER_D3D9_KHR) const {
    cl_dx9_surface_info_khr description = {static_cast<IDirect3DSurface9*>(surface)};
    return errorOf(createImage, context.get(), 0, type, &description, plane);
  }
  cl_int handOver(const char* name, cl_mem image) const {
    return find<clEnqueueAcquireDX9MediaSurfacesKHR_fn>(name)(queue, 1, &image, 0, nullptr,
                                                              nullptr);
  }
  cl_int acquire(cl_mem image) const {
    return handOver("clEnqueueAcquireDX9MediaSurfacesKHR", image);
  }
  cl_int release(cl_mem image) const {
    return handOver("clEnqueueReleaseDX9MediaSurfacesKHR", image);
  }

  void expectRoundTrip(const Surface& surface, Rows rows, cl_uint plane = 0,
                       cl_uint type = CL_ADAPTER_D3D9_KHR) {
    const Bytes before = counting<cl_uchar>(rows.bytes * rows.count, 50 + plane);
    const Bytes after = counting<cl_uchar>(before.size(), plane);
    exchange(surface, rows, before);
    const MemHandle image = share(surface, plane, type);
    EXPECT_EQ(info<cl_uint>(clGetImageInfo, image.get(), CL_IMAGE_DX9_MEDIA_PLANE_KHR), plane);
    EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, image.get(), CL_MEM_DX9_MEDIA_ADAPTER_TYPE_KHR),
              type);
    ASSERT_EQ(info<size_t>(clGetMemObjectInfo, image.get(), CL_MEM_SIZE), before.size());
    ASSERT_EQ(acquire(image), CL_SUCCESS);
    exchangePixels(image, before, after);
    ASSERT_EQ(release(image), CL_SUCCESS);
    EXPECT_EQ(exchange(surface, rows), after);
  }

  HiddenWindow window;
  Held<IDirect3DDevice9Ex> graphics;
  clCreateFromDX9MediaSurfaceKHR_fn createImage =
      find<clCreateFromDX9MediaSurfaceKHR_fn>("clCreateFromDX9MediaSurfaceKHR");
};

TEST_F(MediaSurfaces, RefuseWhatIsNoAdapter) {
  const Surface surface = plain(D3DFMT_A8R8G8B8);
  for (const cl_int name :
       {CL_CONTEXT_ADAPTER_D3D9_KHR, CL_CONTEXT_ADAPTER_D3D9EX_KHR, CL_CONTEXT_ADAPTER_DXVA_KHR})
    for (const cl_context_properties value : {cl_context_properties{1}, valueOf(surface.get())})
      expectRefused({name, value}, CL_INVALID_DX9_MEDIA_ADAPTER_KHR, "is not an ID");
}

TEST_F(MediaSurfaces, ComeFromEveryTypeOfAdapter) {
  static MockVideoDevice video;
  useContextWith({CL_CONTEXT_ADAPTER_D3D9_KHR, valueOf(graphics.get()),
                  CL_CONTEXT_ADAPTER_D3D9EX_KHR, valueOf(graphics.get()),
                  CL_CONTEXT_ADAPTER_DXVA_KHR, valueOf(&video)});
  EXPECT_EQ(video.references, 1);
  cl_uint types[] = {CL_ADAPTER_D3D9_KHR, CL_ADAPTER_D3D9EX_KHR, CL_ADAPTER_DXVA_KHR};
  for (const cl_uint type : types)
    expectRoundTrip(plain(D3DFMT_A8R8G8B8), {4 * width, height}, 0, type);

  const auto list =
      find<clGetDeviceIDsFromDX9MediaAdapterKHR_fn>("clGetDeviceIDsFromDX9MediaAdapterKHR");
  void* adapters[] = {graphics.get(), graphics.get(), &video};
  cl_device_id found = nullptr;
  const auto ask = [&] {
    return list(platform, 3, types, static_cast<void*>(adapters),
                CL_ALL_DEVICES_FOR_DX9_MEDIA_ADAPTER_KHR, 1, &found, nullptr);
  };
  EXPECT_EQ(ask(), CL_SUCCESS);
  EXPECT_EQ(found, device);
  adapters[0] = &video;
  EXPECT_EQ(ask(), CL_INVALID_VALUE);
}

TEST_F(MediaSurfaces, ShowWhatAKernelWrote) {
  const Surface surface = plain(D3DFMT_A8R8G8B8);
  const MemHandle image = share(surface);
  ASSERT_EQ(acquire(image), CL_SUCCESS);
  run("kernel void f(write_only image2d_t a) { write_imagef(a, (int2)0, (float4)(1, 0, 0.2f, 1)); "
      "}",
      {1}, image);
  ASSERT_EQ(release(image), CL_SUCCESS);
  EXPECT_EQ(exchange(surface, {4, 1}), (Bytes{51, 0, 255, 255}));
}

TEST_F(MediaSurfaces, HaveThePlanesOfNv12) {
  const Surface surface = plain(MAKEFOURCC('N', 'V', '1', '2'));
  if (!surface) GTEST_SKIP() << "this Direct3D lacks the format";
  expectRoundTrip(surface, {width, height});
  expectRoundTrip(surface, {width, height / 2, 2 * height}, 1);
  EXPECT_EQ(exchange(surface, {width, height}), counting<cl_uchar>(width * height, 0));
  EXPECT_EQ(refusalOf(surface.get(), 2), CL_INVALID_VALUE);
}

TEST_F(MediaSurfaces, HaveThePlanesOfYv12) {
  const Surface surface = plain(MAKEFOURCC('Y', 'V', '1', '2'));
  if (!surface) GTEST_SKIP() << "this Direct3D lacks the format";
  expectRoundTrip(surface, {width, height});
  expectRoundTrip(surface, {width / 2, height / 2, 2 * height, 1}, 1);
  expectRoundTrip(surface, {width / 2, height / 2, 2 * height + height / 2, 1}, 2);
}

TEST_F(MediaSurfaces, NeedNotBeLockable) {
  const Rows rows = {4 * width, height};
  const Bytes before = counting<cl_uchar>(4 * width * height, 50);
  const Bytes after = counting<cl_uchar>(before.size(), 0);
  const Surface stage = plain(D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
  for (const DWORD usage : {DWORD{D3DUSAGE_RENDERTARGET}, DWORD{0}}) {
    Held<IDirect3DTexture9> texture;
    Surface surface;
    ASSERT_EQ(graphics->CreateTexture(width, height, 1, usage, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT,
                                      Into(texture), nullptr),
              S_OK);
    texture->GetSurfaceLevel(0, Into(surface));
    exchange(stage, rows, before);
    graphics->UpdateSurface(stage.get(), nullptr, surface.get(), nullptr);
    // A second image finds what the first has left in the surface.
    for (const Bytes& expected : {before, after}) {
      const MemHandle image = share(surface);
      ASSERT_EQ(acquire(image), CL_SUCCESS);
      exchangePixels(image, expected, after);
      ASSERT_EQ(release(image), CL_SUCCESS);
    }
  }
}

TEST_F(MediaSurfaces, MustBeAcquiredAndOfTheRightKind) {
  const Surface surface = plain(D3DFMT_A8R8G8B8);
  EXPECT_EQ(refusalOf(nullptr), CL_INVALID_DX9_MEDIA_SURFACE_KHR);
  EXPECT_EQ(refusalOf(plain(D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM).get()),
            CL_INVALID_DX9_MEDIA_SURFACE_KHR);
  EXPECT_EQ(refusalOf(plain(D3DFMT_R5G6B5).get()), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(refusalOf(surface.get(), 1), CL_INVALID_VALUE);
  EXPECT_EQ(refusalOf(surface.get(), 0, CL_ADAPTER_DXVA_KHR), CL_INVALID_OPERATION);

  const MemHandle image = share(surface);
  const size_t origin[3] = {};
  const cl_float4 colour = {};
  EXPECT_EQ(
      clEnqueueFillImage(queue, image, &colour, origin, sizeOf(image).data(), 0, nullptr, nullptr),
      CL_DX9_MEDIA_SURFACE_NOT_ACQUIRED_KHR);
  EXPECT_EQ(release(image), CL_DX9_MEDIA_SURFACE_NOT_ACQUIRED_KHR);
  EXPECT_EQ(acquire(image), CL_SUCCESS);
  EXPECT_EQ(acquire(image), CL_DX9_MEDIA_SURFACE_ALREADY_ACQUIRED_KHR);
}

}  // namespace
}  // namespace weft::test
