#include "runtime/images/image_format.h"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string_view>

#include "support/default_float_state.h"

namespace weft {
namespace {

enum class Encoding { unorm, snorm, unsignedInteger, signedInteger, floatingPoint };

struct ChannelType {
  cl_channel_type name;
  size_t bytes;
  Encoding encoding;
};

constexpr ChannelType channelTypes[] = {
    {CL_UNORM_INT8, 1, Encoding::unorm},
    {CL_UNORM_INT16, 2, Encoding::unorm},
    {CL_SNORM_INT8, 1, Encoding::snorm},
    {CL_SNORM_INT16, 2, Encoding::snorm},
    {CL_SIGNED_INT8, 1, Encoding::signedInteger},
    {CL_SIGNED_INT16, 2, Encoding::signedInteger},
    {CL_SIGNED_INT32, 4, Encoding::signedInteger},
    {CL_UNSIGNED_INT8, 1, Encoding::unsignedInteger},
    {CL_UNSIGNED_INT16, 2, Encoding::unsignedInteger},
    {CL_UNSIGNED_INT32, 4, Encoding::unsignedInteger},
    {CL_HALF_FLOAT, 2, Encoding::floatingPoint},
    {CL_FLOAT, 4, Encoding::floatingPoint},
};

constexpr bool anyType(cl_channel_type) { return true; }
constexpr bool unorm8(cl_channel_type type) { return type == CL_UNORM_INT8; }
constexpr bool depthType(cl_channel_type type) {
  return type == CL_UNORM_INT16 || type == CL_FLOAT;
}
constexpr bool greyType(cl_channel_type type) {
  return unorm8(type) || depthType(type) || type == CL_HALF_FLOAT;
}

struct ChannelOrder {
  cl_channel_order name;
  std::string_view components;  // In the order of memory.
  bool (*supports)(cl_channel_type);
  cl_channel_order linearTwin = 0;  // Of an sRGB order.
};

constexpr ChannelOrder channelOrders[] = {
    {CL_RGBA, "rgba", anyType},
    {CL_R, "r", anyType},
    {CL_RG, "rg", anyType},
    {CL_BGRA, "bgra", unorm8},
    {CL_ARGB, "argb", unorm8},
    {CL_sRGBA, "rgba", unorm8, CL_RGBA},
    {CL_sBGRA, "bgra", unorm8, CL_BGRA},
    {CL_A, "a", greyType},
    {CL_INTENSITY, "r", greyType},
    {CL_LUMINANCE, "r", greyType},
    {CL_DEPTH, "r", depthType},
};

const ChannelType* typeOf(const cl_image_format& format) {
  const auto* found =
      std::ranges::find(channelTypes, format.image_channel_data_type, &ChannelType::name);
  return found == std::end(channelTypes) ? nullptr : found;
}

const ChannelOrder* orderOf(const cl_image_format& format) {
  const auto* found =
      std::ranges::find(channelOrders, format.image_channel_order, &ChannelOrder::name);
  return found == std::end(channelOrders) ? nullptr : found;
}

float srgbFromLinear(float value) {
  return value < 0.0031308f ? 12.92f * value : 1.055f * std::pow(value, 1 / 2.4f) - 0.055f;
}

// `bits` holds a float, an int or a uint. Only the result's low bytes matter.
uint32_t encodeChannel(uint32_t bits, const ChannelType& type) {
  if (type.bytes == 4) return bits;
  const auto real = std::bit_cast<float>(bits);
  const int32_t unsignedMaximum = (1 << (8 * type.bytes)) - 1;
  const int32_t signedMaximum = unsignedMaximum / 2;
  const auto scale = [&](float lowest, float highest) -> int32_t {
    if (std::isnan(real)) return 0;
    const float scaled = std::clamp(real * highest, lowest, highest);
    // The nearest integer, or the even one of two, in any rounding mode.
    return scaled - std::remainder(scaled, 1.F);
  };
  switch (type.encoding) {
    case Encoding::unorm: return scale(0, unsignedMaximum);
    case Encoding::snorm: return scale(~signedMaximum, signedMaximum);
    case Encoding::unsignedInteger: return std::min<uint32_t>(bits, unsignedMaximum);
    case Encoding::signedInteger: return std::clamp<int32_t>(bits, ~signedMaximum, signedMaximum);
    case Encoding::floatingPoint: break;
  }
  return cl_half_from_float(real, CL_HALF_RTE);
}

}  // namespace

bool isValidFormat(const cl_image_format& format) {
  const cl_channel_order order = format.image_channel_order;
  const cl_channel_type type = format.image_channel_data_type;
  if (type == CL_UNORM_SHORT_565 || type == CL_UNORM_SHORT_555 || type == CL_UNORM_INT_101010)
    return order == CL_RGB || order == CL_RGBx;
  if (type == CL_UNORM_INT_101010_2) return order == CL_RGBA;
  return typeOf(format) && order >= CL_R && order <= CL_ABGR;
}

bool isSupportedFormat(const cl_image_format& format, cl_mem_object_type imageType) {
  const ChannelOrder* order = orderOf(format);
  if (!order || !typeOf(format) || !order->supports(format.image_channel_data_type)) return false;
  return order->name != CL_DEPTH || imageType == CL_MEM_OBJECT_IMAGE2D ||
         imageType == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

std::vector<cl_image_format> supportedFormats(cl_mem_object_type imageType) {
  std::vector<cl_image_format> formats;
  for (const ChannelOrder& order : channelOrders)
    for (const ChannelType& type : channelTypes)
      if (isSupportedFormat({order.name, type.name}, imageType))
        formats.push_back({order.name, type.name});
  return formats;
}

size_t pixelBytes(const cl_image_format& format) {
  return orderOf(format)->components.size() * typeOf(format)->bytes;
}

bool canView(const cl_image_format& view, const cl_image_format& original) {
  if (view.image_channel_data_type != original.image_channel_data_type) return false;
  const ChannelOrder& to = *orderOf(view);
  const ChannelOrder& from = *orderOf(original);
  return to.name == from.name || to.linearTwin == from.name || to.name == from.linearTwin ||
         (to.name == CL_DEPTH && from.name == CL_R);
}

std::vector<std::byte> encodePixel(const cl_image_format& format, const void* colour) {
  const DefaultFloatState floatState;
  const ChannelOrder& order = *orderOf(format);
  const ChannelType& type = *typeOf(format);
  std::vector<std::byte> pixel(pixelBytes(format));
  std::byte* next = pixel.data();
  for (const char component : order.components) {
    uint32_t bits = 0;
    const size_t index = std::string_view("rgba").find(component);
    std::memcpy(&bits, static_cast<const std::byte*>(colour) + index * sizeof bits, sizeof bits);
    if (order.linearTwin && component != 'a')
      bits = std::bit_cast<uint32_t>(srgbFromLinear(std::bit_cast<float>(bits)));
    bits = encodeChannel(bits, type);
    std::memcpy(next, &bits, type.bytes);
    next += type.bytes;
  }
  return pixel;
}

}  // namespace weft
