// cl_khr_d3d10_sharing and cl_khr_d3d11_sharing.
#include <CL/cl_d3d11.h>

// After Direct3D 11's, which includes the headers of Direct3D 10 in the order that they demand.
#include <CL/cl_d3d10.h>
#include <CL/cl_gl.h>

#include "runtime/sharing/windows/com.h"
#include "windows/graphics_fixture.h"

namespace weft::test {
namespace {

using direct3d::Held;
using direct3d::Into;
using Words = std::vector<cl_uint>;

#define VERSION(n)                                                                     \
  using Device = ID3D##n##Device;                                                      \
  using Buffer = ID3D##n##Buffer;                                                      \
  using Texture2d = ID3D##n##Texture2D;                                                \
  using Texture3d = ID3D##n##Texture3D;                                                \
  using BufferDescription = D3D##n##_BUFFER_DESC;                                      \
  using Description2d = D3D##n##_TEXTURE2D_DESC;                                       \
  using Description3d = D3D##n##_TEXTURE3D_DESC;                                       \
  using Contents = D3D##n##_SUBRESOURCE_DATA;                                          \
  static constexpr int number = n;                                                     \
  static constexpr auto immutable = D3D##n##_USAGE_IMMUTABLE;                          \
  static constexpr auto staging = D3D##n##_USAGE_STAGING;                              \
  static constexpr cl_int property = CL_CONTEXT_D3D##n##_DEVICE_KHR;                   \
  static constexpr cl_int invalidDevice = CL_INVALID_D3D##n##_DEVICE_KHR;              \
  static constexpr cl_int invalidResource = CL_INVALID_D3D##n##_RESOURCE_KHR;          \
  static constexpr cl_int alreadyAcquired = CL_D3D##n##_RESOURCE_ALREADY_ACQUIRED_KHR; \
  static constexpr cl_int notAcquired = CL_D3D##n##_RESOURCE_NOT_ACQUIRED_KHR;         \
  static constexpr cl_uint resourceQuery = CL_MEM_D3D##n##_RESOURCE_KHR;               \
  static constexpr cl_uint subresourceQuery = CL_IMAGE_D3D##n##_SUBRESOURCE_KHR;       \
  static constexpr cl_uint releaseCommand = CL_COMMAND_RELEASE_D3D##n##_OBJECTS_KHR;   \
  static constexpr cl_uint deviceSource = CL_D3D##n##_DEVICE_KHR;                      \
  static constexpr cl_uint allDevices = CL_ALL_DEVICES_FOR_D3D##n##_KHR

struct Direct3d10 {
  VERSION(10);

  static Held<Device> createDevice() {
    Held<Device> device;
    D3D10CreateDevice(nullptr, D3D10_DRIVER_TYPE_HARDWARE, nullptr, 0, D3D10_SDK_VERSION,
                      Into(device));
    return device;
  }

  static void copyOut(Device& device, auto& stage, auto& source, UINT part, auto visit) {
    device.CopyResource(&stage, &source);
    D3D10_MAPPED_TEXTURE3D mapped{};
    if constexpr (requires { stage.Unmap(); }) {
      stage.Map(D3D10_MAP_READ, 0, &mapped.pData);
    } else if constexpr (requires { stage.Map(part, D3D10_MAP_READ, 0, &mapped); }) {
      stage.Map(part, D3D10_MAP_READ, 0, &mapped);
    } else {
      D3D10_MAPPED_TEXTURE2D flat{};
      stage.Map(part, D3D10_MAP_READ, 0, &flat);
      mapped = {flat.pData, flat.RowPitch};
    }
    visit(mapped);
  }
};

struct Direct3d11 {
  VERSION(11);

  static Held<Device> createDevice() {
    Held<Device> device;
    D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION,
                      Into(device), nullptr, nullptr);
    return device;
  }

  static void copyOut(Device& device, auto& stage, auto& source, UINT part, auto visit) {
    Held<ID3D11DeviceContext> commands;
    device.GetImmediateContext(Into(commands));
    commands->CopyResource(&stage, &source);
    D3D11_MAPPED_SUBRESOURCE mapped{};
    commands->Map(&stage, part, D3D11_MAP_READ, 0, &mapped);
    visit(mapped);
    commands->Unmap(&stage, part);
  }
};

template <class Api>
class Direct3d : public GraphicsFixture {
 protected:
  void SetUp() override {
    ASSERT_TRUE(graphics);
    useContextWith({Api::property, valueOf(graphics.get())});
  }

  template <class Function>
  Function call(const char* pattern) const {
    return find<Function>(fmt::format(fmt::runtime(pattern), Api::number).c_str());
  }

  auto make(const Api::BufferDescription& description, const Api::Contents* contents = nullptr) {
    Held<typename Api::Buffer> made;
    EXPECT_EQ(graphics->CreateBuffer(&description, contents, Into(made)), S_OK);
    return made;
  }
  auto make(const Api::Description2d& description, const Api::Contents* contents = nullptr) {
    Held<typename Api::Texture2d> made;
    EXPECT_EQ(graphics->CreateTexture2D(&description, contents, Into(made)), S_OK);
    return made;
  }
  auto make(const Api::Description3d& description, const Api::Contents* contents = nullptr) {
    Held<typename Api::Texture3d> made;
    EXPECT_EQ(graphics->CreateTexture3D(&description, contents, Into(made)), S_OK);
    return made;
  }

  static Api::BufferDescription bufferFor(const Words& words) {
    return {.ByteWidth = static_cast<UINT>(4 * words.size()),
            .BindFlags = D3D11_BIND_VERTEX_BUFFER};
  }
  auto bufferWith(const Words& words) {
    const typename Api::Contents contents = {words.data()};
    return make(bufferFor(words), &contents);
  }

  // Through Direct3D. Each pixel is one word.
  template <class Description>
  Words contentsOf(auto& resource, Description description, UINT part, std::array<size_t, 3> size) {
    description.Usage = Api::staging;
    description.BindFlags = 0;
    description.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    Words words;
    Api::copyOut(*graphics, *make(description), *resource, part, [&](const auto& mapped) {
      for (size_t row = 0; row < size[1] * size[2]; ++row) {
        const auto* start = reinterpret_cast<const cl_uint*>(
            static_cast<const char*>(mapped.pData) + row / size[1] * mapped.DepthPitch +
            row % size[1] * mapped.RowPitch);
        words.insert(words.end(), start, start + size[0]);
      }
    });
    return words;
  }
  void expectContents(auto& buffer, const Words& words) {
    EXPECT_EQ(contentsOf(buffer, bufferFor(words), 0, {words.size(), 1, 1}), words);
  }

  cl_int acquire(cl_mem memory) {
    return call<HandOver>("clEnqueueAcquireD3D{}ObjectsKHR")(queue, 1, &memory, 0, nullptr,
                                                             nullptr);
  }
  cl_int release(cl_mem memory, cl_event after = nullptr, cl_event* event = nullptr) {
    return call<HandOver>("clEnqueueReleaseD3D{}ObjectsKHR")(queue, 1, &memory, after ? 1 : 0,
                                                             after ? &after : nullptr, event);
  }

  using HandOver = clEnqueueAcquireD3D11ObjectsKHR_fn;
  using ShareTexture = cl_mem (*)(cl_context, cl_mem_flags, void*, UINT, cl_int*);

  Held<typename Api::Device> graphics = Api::createDevice();
  cl_mem (*shareBuffer)(cl_context, cl_mem_flags, void*,
                        cl_int*) = call<decltype(shareBuffer)>("clCreateFromD3D{}BufferKHR");
  ShareTexture share2d = call<ShareTexture>("clCreateFromD3D{}Texture2DKHR");
  ShareTexture share3d = call<ShareTexture>("clCreateFromD3D{}Texture3DKHR");
};

using Versions = testing::Types<Direct3d10, Direct3d11>;
TYPED_TEST_SUITE(Direct3d, Versions, testing::internal::DefaultNameGenerator);

TYPED_TEST(Direct3d, RefusesWhatIsNoDevice) {
  const auto buffer = this->bufferWith({1});
  const std::vector<void*> noTable(8, this);
  for (const cl_context_properties value :
       {cl_context_properties{1}, valueOf(noTable.data()), valueOf(buffer.get())})
    this->expectRefused({TypeParam::property, value}, TypeParam::invalidDevice, "is not an ID3D");
  this->useContextWith({TypeParam::property, 0});
  EXPECT_EQ(errorOf(this->shareBuffer, this->context.get(), 0, buffer.get()), CL_INVALID_CONTEXT);
}

TYPED_TEST(Direct3d, RefusesASecondGraphicsApi) {
  const cl_context_properties own = valueOf(this->graphics.get());
  for (const cl_int other :
       {CL_CONTEXT_D3D10_DEVICE_KHR, CL_CONTEXT_D3D11_DEVICE_KHR, 0x2025, CL_GL_CONTEXT_KHR})
    if (other != TypeParam::property)
      this->expectRefused({TypeParam::property, own, other, own}, CL_INVALID_OPERATION, "has both");
  this->useContextWith(
      {TypeParam::property, own, CL_GL_CONTEXT_KHR, 0, CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE});
}

TYPED_TEST(Direct3d, ListsTheDevice) {
  const auto list =
      this->template call<clGetDeviceIDsFromD3D11KHR_fn>("clGetDeviceIDsFromD3D{}KHR");
  cl_device_id found = nullptr;
  const auto ask = [&](cl_uint source, void* object) {
    return list(this->platform, source, object, TypeParam::allDevices, 1, &found, nullptr);
  };
  EXPECT_EQ(ask(TypeParam::deviceSource, this->graphics.get()), CL_SUCCESS);
  EXPECT_EQ(found, this->device);
  EXPECT_EQ(ask(TypeParam::deviceSource, nullptr), CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(ask(0, this->graphics.get()), CL_INVALID_VALUE);
}

TYPED_TEST(Direct3d, SeesWhatAKernelWrote) {
  const auto buffer = this->bufferWith({1, 2, 3});
  const MemHandle memory = create(this->shareBuffer, this->context, 0, buffer.get());
  ASSERT_EQ(this->acquire(memory), CL_SUCCESS);
  this->run("kernel void f(global uint* a) { a[get_global_id(0)] *= 10; }", {3}, memory);
  ASSERT_EQ(this->release(memory), CL_SUCCESS);
  this->expectContents(buffer, {10, 20, 30});
}

// The worker that runs the kernel is the first to find the release ready.
TYPED_TEST(Direct3d, CopiesForAThreadThatHoldsTheDevicesLock) {
  const auto buffer = this->bufferWith({1});
  const MemHandle memory = create(this->shareBuffer, this->context, 0, buffer.get());
  const KernelHandle kernel = this->buildKernel(
      "kernel void f(volatile global uint* a) { for (int i = 0; i < 30000000; ++i) ++*a; }");
  ASSERT_EQ(clSetKernelArg(kernel, 0, sizeof(cl_mem), memory.address()), CL_SUCCESS);
  void* found = nullptr;
  ASSERT_EQ(this->graphics->QueryInterface(__uuidof(ID3D10Multithread), &found), S_OK);
  const Held<ID3D10Multithread> lock(static_cast<ID3D10Multithread*>(found));
  lock->SetMultithreadProtected(TRUE);
  lock->Enter();
  EXPECT_EQ(this->acquire(memory), CL_SUCCESS);
  EventHandle launch;
  EXPECT_EQ(clEnqueueTask(this->queue, kernel, 0, nullptr, launch.out()), CL_SUCCESS);
  while (info<cl_int>(clGetEventInfo, launch.get(), CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_RUNNING)
    clFlush(this->queue);
  EXPECT_EQ(this->release(memory), CL_SUCCESS);
  lock->Leave();
  this->expectContents(buffer, {30000001});
}

TYPED_TEST(Direct3d, SharesABufferAndHoldsItMeanwhile) {
  const auto buffer = this->bufferWith({1, 2, 3});
  const auto references = [&] { return buffer->AddRef(), buffer->Release(); };
  const ULONG before = references();
  {
    const MemHandle memory = create(this->shareBuffer, this->context, 0, buffer.get());
    EXPECT_GT(references(), before);
    EXPECT_EQ(info<void*>(clGetMemObjectInfo, memory.get(), TypeParam::resourceQuery),
              buffer.get());
    ASSERT_EQ(this->acquire(memory), CL_SUCCESS);
    EXPECT_EQ(this->template read<cl_uint>(memory), (Words{1, 2, 3}));
    const cl_uint nine = 9;
    clEnqueueFillBuffer(this->queue, memory, &nine, 4, 4, 4, 0, nullptr, nullptr);
    EventHandle event;
    ASSERT_EQ(this->release(memory, nullptr, event.out()), CL_SUCCESS);
    this->expectContents(buffer, {1, 9, 3});
    EXPECT_EQ(info<cl_uint>(clGetEventInfo, event.get(), CL_EVENT_COMMAND_TYPE),
              TypeParam::releaseCommand);
  }
  EXPECT_EQ(references(), before);
}

TYPED_TEST(Direct3d, ReleasesAfterAUserEventOfTheSameThread) {
  const auto buffer = this->bufferWith({1});
  const MemHandle memory = create(this->shareBuffer, this->context, 0, buffer.get());
  const EventHandle gate = create(clCreateUserEvent, this->context);
  ASSERT_EQ(this->acquire(memory), CL_SUCCESS);
  const cl_uint nine = 9;
  clEnqueueFillBuffer(this->queue, memory, &nine, 4, 0, 4, 0, nullptr, nullptr);
  ASSERT_EQ(this->release(memory, gate), CL_SUCCESS);
  clSetUserEventStatus(gate, CL_COMPLETE);
  this->expectContents(buffer, {9});
}

TYPED_TEST(Direct3d, SharesOneLevelOfOneLayer) {
  const Words words = this->counting(10 * 6, 100U);
  const std::vector<typename TypeParam::Contents> contents = {
      {words.data(), 40}, {&words[1], 20}, {words.data(), 40}, {&words[3], 20}};
  const typename TypeParam::Description2d description = {
      10, 6, 2, 2, DXGI_FORMAT_R16G16_UINT, {1}, {}, D3D11_BIND_SHADER_RESOURCE};
  const auto texture = this->make(description, contents.data());
  const MemHandle image = create(this->share2d, this->context, 0, texture.get(), 3);
  EXPECT_EQ(info<cl_uint>(clGetImageInfo, image.get(), TypeParam::subresourceQuery), 3);
  EXPECT_THAT(info<cl_image_format>(clGetImageInfo, image.get(), CL_IMAGE_FORMAT),
              testing::FieldsAre(CL_RG, CL_UNSIGNED_INT16));
  ASSERT_THAT(this->sizeOf(image), testing::ElementsAre(5, 3, 1));
  ASSERT_EQ(this->acquire(image), CL_SUCCESS);
  this->exchangePixels(image, this->counting(15, 103U), this->counting(15, 7U));
  ASSERT_EQ(this->release(image), CL_SUCCESS);
  EXPECT_EQ(this->contentsOf(texture, description, 3, {5, 3, 1}), this->counting(15, 7U));
  EXPECT_EQ(this->contentsOf(texture, description, 1, {5, 3, 1}), this->counting(15, 101U));

  EXPECT_EQ(errorOf(this->share2d, this->context.get(), 0, texture.get(), 4), CL_INVALID_VALUE);
  EXPECT_EQ(errorOf(this->share2d, this->context.get(), 0, texture.get(), 3),
            TypeParam::invalidResource);
  EXPECT_EQ(errorOf(this->share3d, this->context.get(), 0, texture.get(), 0),
            TypeParam::invalidResource);
}

TYPED_TEST(Direct3d, SharesAVolume) {
  const Words words = this->counting(3 * 5 * 2, 100U);
  const typename TypeParam::Contents contents = {words.data(), 12, 60};
  const typename TypeParam::Description3d description = {
      3, 5, 2, 1, DXGI_FORMAT_R32_UINT, {}, D3D11_BIND_SHADER_RESOURCE};
  const auto texture = this->make(description, &contents);
  const MemHandle image = create(this->share3d, this->context, 0, texture.get(), 0);
  ASSERT_EQ(this->acquire(image), CL_SUCCESS);
  this->exchangePixels(image, words, this->counting(30, 7U));
  ASSERT_EQ(this->release(image), CL_SUCCESS);
  EXPECT_EQ(this->contentsOf(texture, description, 0, {3, 5, 2}), this->counting(30, 7U));
}

TYPED_TEST(Direct3d, RefusesWhatItCannotShare) {
  const auto expectRefusal = [&](void* buffer, const char* words) {
    EXPECT_EQ(errorOf(this->shareBuffer, this->context.get(), 0, buffer),
              TypeParam::invalidResource);
    this->expectSaid(words);
  };
  expectRefusal(nullptr, "not a buffer");
  const Words words = {1};
  const typename TypeParam::Contents contents = {words.data()};
  auto fixed = this->bufferFor(words);
  fixed.Usage = TypeParam::immutable;
  expectRefusal(this->make(fixed, &contents).get(), "immutable");
  const auto packed = this->make(typename TypeParam::Description2d{
      4, 4, 1, 1, DXGI_FORMAT_R11G11B10_FLOAT, {1}, {}, D3D11_BIND_SHADER_RESOURCE});
  EXPECT_EQ(errorOf(this->share2d, this->context.get(), 0, packed.get(), 0),
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  this->expectSaid("DXGI format");
  this->graphics = TypeParam::createDevice();
  expectRefusal(this->bufferWith(words).get(), "another device");
}

TYPED_TEST(Direct3d, KnowsWhatIsAcquired) {
  const auto buffer = this->bufferWith({1});
  const MemHandle memory = create(this->shareBuffer, this->context, 0, buffer.get());
  EXPECT_EQ(this->release(memory), TypeParam::notAcquired);
  EXPECT_EQ(this->acquire(memory), CL_SUCCESS);
  EXPECT_EQ(this->acquire(memory), TypeParam::alreadyAcquired);
  EXPECT_EQ(this->release(memory), CL_SUCCESS);
  const MemHandle plain = this->createBuffer(4);
  EXPECT_EQ(this->acquire(plain), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clGetMemObjectInfo(plain, TypeParam::resourceQuery, 0, nullptr, nullptr),
            TypeParam::invalidResource);
  EXPECT_EQ(clGetGLObjectInfo(memory, nullptr, nullptr), CL_INVALID_GL_OBJECT);
}

}  // namespace
}  // namespace weft::test
