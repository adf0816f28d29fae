// The buffers and textures of Direct3D 10 and 11. The processor can reach only a staging resource,
// so each copy goes through one.
#include <algorithm>

#include "runtime/sharing/windows/resource.h"
#include "support/error.h"

namespace weft::direct3d {
namespace {

using Mapped = Pitched<std::byte>;

// The two versions have the same constants, and nearly the same methods.
struct Direct3d10 {
  using Device = ID3D10Device;
  using Buffer = ID3D10Buffer;
  using Texture2d = ID3D10Texture2D;
  using Texture3d = ID3D10Texture3D;
  using Predicate = ID3D10Predicate;
  static constexpr cl_context_properties property = CL_CONTEXT_D3D10_DEVICE_KHR;

  static Held<Device> commandsOf(Device& device) { return as<Device>(&device); }

  template <class Object>
  static Mapped map(Device&, Object& stage, bool writes) {
    const D3D10_MAP access = writes ? D3D10_MAP_WRITE : D3D10_MAP_READ;
    D3D10_MAPPED_TEXTURE3D mapped{};
    if constexpr (std::is_same_v<Object, Buffer>) {
      check(stage.Map(access, 0, &mapped.pData), "a copy");
    } else if constexpr (std::is_same_v<Object, Texture2d>) {
      D3D10_MAPPED_TEXTURE2D flat{};
      check(stage.Map(0, access, 0, &flat), "a copy");
      mapped = {flat.pData, flat.RowPitch};
    } else {
      check(stage.Map(0, access, 0, &mapped), "a copy");
    }
    return {static_cast<std::byte*>(mapped.pData), mapped.RowPitch, mapped.DepthPitch};
  }

  static void unmap(Device&, Buffer& stage) { stage.Unmap(); }
  static void unmap(Device&, auto& stage) { stage.Unmap(0); }
};

struct Direct3d11 {
  using Device = ID3D11Device;
  using Buffer = ID3D11Buffer;
  using Texture2d = ID3D11Texture2D;
  using Texture3d = ID3D11Texture3D;
  using Predicate = ID3D11Predicate;
  static constexpr cl_context_properties property = CL_CONTEXT_D3D11_DEVICE_KHR;

  static Held<ID3D11DeviceContext> commandsOf(Device& device) {
    Held<ID3D11DeviceContext> commands;
    device.GetImmediateContext(Into(commands));
    return commands;
  }

  static Mapped map(ID3D11DeviceContext& commands, ID3D11Resource& stage, bool writes) {
    D3D11_MAPPED_SUBRESOURCE mapped{};
    check(commands.Map(&stage, 0, writes ? D3D11_MAP_WRITE : D3D11_MAP_READ, 0, &mapped), "a copy");
    return {static_cast<std::byte*>(mapped.pData), mapped.RowPitch, mapped.DepthPitch};
  }

  static void unmap(ID3D11DeviceContext& commands, ID3D11Resource& stage) {
    commands.Unmap(&stage, 0);
  }
};

cl_image_format checkedFormat(DXGI_FORMAT format) {
#define WEFT_FORMAT(channels, kind, order, type) \
  case DXGI_FORMAT_##channels##_##kind: return {order, type}
#define WEFT_INTEGERS(channels, order, bits)                 \
  WEFT_FORMAT(channels, UINT, order, CL_UNSIGNED_INT##bits); \
  WEFT_FORMAT(channels, SINT, order, CL_SIGNED_INT##bits)
#define WEFT_FRACTIONS(channels, order, bits)              \
  WEFT_FORMAT(channels, UNORM, order, CL_UNORM_INT##bits); \
  WEFT_FORMAT(channels, SNORM, order, CL_SNORM_INT##bits)
#define WEFT_ORDER(order, of8, of16, of32)        \
  WEFT_INTEGERS(of8, order, 8);                   \
  WEFT_INTEGERS(of16, order, 16);                 \
  WEFT_INTEGERS(of32, order, 32);                 \
  WEFT_FRACTIONS(of8, order, 8);                  \
  WEFT_FRACTIONS(of16, order, 16);                \
  WEFT_FORMAT(of16, FLOAT, order, CL_HALF_FLOAT); \
  WEFT_FORMAT(of32, FLOAT, order, CL_FLOAT)
  switch (format) {
    WEFT_ORDER(CL_R, R8, R16, R32);
    WEFT_ORDER(CL_RG, R8G8, R16G16, R32G32);
    WEFT_ORDER(CL_RGBA, R8G8B8A8, R16G16B16A16, R32G32B32A32);
    WEFT_FORMAT(B8G8R8A8, UNORM, CL_BGRA, CL_UNORM_INT8);
    default:
      fail(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the DXGI format {} matches no image format",
           static_cast<int>(format));
  }
}

template <class Object, class Description>
Description descriptionOf(Object& object, void (Object::*describe)(Description*)) {
  Description description{};
  (object.*describe)(&description);
  return description;
}

// Makes the description that of one subresource alone, and returns its shape.
template <class Description>
sharing::MemoryShape narrow(Description& description, cl_uint subresource, const Version& version) {
  if constexpr (requires { description.ByteWidth; }) {
    return {CL_MEM_OBJECT_BUFFER, {description.ByteWidth, 1, 1}};
  } else {
    const auto shrink = [level = subresource % description.MipLevels](UINT& size) {
      return size = std::max(size >> level, 1U);
    };
    sharing::MemoryShape shape = {CL_MEM_OBJECT_IMAGE2D,
                                  {shrink(description.Width), shrink(description.Height), 1}};
    UINT count = std::exchange(description.MipLevels, 1);
    if constexpr (requires { description.Depth; }) {
      shape.type = CL_MEM_OBJECT_IMAGE3D;
      shape.size[2] = shrink(description.Depth);
    } else {
      require(description.SampleDesc.Count == 1, version.invalidResource,
              "resource is multisampled");
      count *= std::exchange(description.ArraySize, 1);
    }
    require(subresource < count, CL_INVALID_VALUE, "subresource is {}, but resource has only {}",
            subresource, count);
    shape.format = checkedFormat(description.Format);
    return shape;
  }
}

template <class Api, class Object, class Description>
class Subresource final : public Resource {
 public:
  Subresource(const std::shared_ptr<Devices>& devices, Held<Object> object, cl_uint subresource,
              const sharing::MemoryShape& shape, const Description& narrowed)
      : Resource(devices, object.get(), subresource, shape),
        device_(*static_cast<Api::Device*>(devices->find(Api::property))),
        object_(std::move(object)),
        stage_(narrowed) {
    stage_.Usage = static_cast<decltype(stage_.Usage)>(D3D11_USAGE_STAGING);
    stage_.CPUAccessFlags = D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE;
    stage_.BindFlags = stage_.MiscFlags = 0;
    claimPart();
  }

 private:
  Held<Object> makeStage() const {
    Held<Object> stage;
    if constexpr (std::is_same_v<Object, typename Api::Buffer>)
      check(device_.CreateBuffer(&stage_, nullptr, Into(stage)), "a staging buffer");
    else if constexpr (std::is_same_v<Object, typename Api::Texture2d>)
      check(device_.CreateTexture2D(&stage_, nullptr, Into(stage)), "a staging texture");
    else
      check(device_.CreateTexture3D(&stage_, nullptr, Into(stage)), "a staging texture");
    return stage;
  }

  // The application's predicate could cancel the copy.
  static void copy(auto& commands, Object& target, UINT targetPart, Object& source,
                   UINT sourcePart) {
    Held<typename Api::Predicate> predicate;
    BOOL value = FALSE;
    commands.GetPredication(Into(predicate), &value);
    commands.SetPredication(nullptr, FALSE);
    commands.CopySubresourceRegion(&target, targetPart, 0, 0, 0, &source, sourcePart, nullptr);
    commands.SetPredication(predicate.get(), value);
    commands.Flush();
  }

  void map(Direction direction, Visit visit) override {
    const bool writes = direction == Direction::toDirect3d;
    const auto commands = Api::commandsOf(device_);
    const Held<Object> stage = makeStage();
    if (!writes) copy(*commands, *stage, 0, *object_, part());
    visit(Api::map(*commands, *stage, writes));
    Api::unmap(*commands, *stage);
    if (writes) copy(*commands, *object_, part(), *stage, 0);
  }

  Api::Device& device_;
  Held<Object> object_;
  Description stage_;
};

template <class Api, class Object>
std::unique_ptr<Resource> openAs(const std::shared_ptr<Devices>& devices, void* given,
                                 cl_uint subresource, const char* noun) {
  const Version& version = devices->version();
  Held<Object> object = as<Object>(given);
  require(object != nullptr, version.invalidResource, "resource is not a {} of {}", noun,
          version.name);
  Held<typename Api::Device> owner;
  object->GetDevice(Into(owner));
  require(isSameObject(owner.get(), devices->find(Api::property)), version.invalidResource,
          "resource belongs to another device than the context was created from");
  auto description = descriptionOf(*object, &Object::GetDesc);
  require(static_cast<int>(description.Usage) != D3D11_USAGE_IMMUTABLE, version.invalidResource,
          "resource is immutable");
  const sharing::MemoryShape shape = narrow(description, subresource, version);
  return std::make_unique<Subresource<Api, Object, decltype(description)>>(
      devices, std::move(object), subresource, shape, description);
}

template <class Api>
std::unique_ptr<Resource> openIn(const std::shared_ptr<Devices>& devices, cl_mem_object_type type,
                                 void* object, cl_uint subresource) {
  if (type == CL_MEM_OBJECT_BUFFER)
    return openAs<Api, typename Api::Buffer>(devices, object, 0, "buffer");
  if (type == CL_MEM_OBJECT_IMAGE2D)
    return openAs<Api, typename Api::Texture2d>(devices, object, subresource, "2D texture");
  return openAs<Api, typename Api::Texture3d>(devices, object, subresource, "3D texture");
}

}  // namespace

std::unique_ptr<Resource> openSubresource(const std::shared_ptr<Devices>& devices,
                                          cl_mem_object_type type, void* object,
                                          cl_uint subresource) {
  const auto open = &devices->version() == &version10 ? openIn<Direct3d10> : openIn<Direct3d11>;
  return open(devices, type, object, subresource);
}

}  // namespace weft::direct3d
