#include "runtime/gl/pixel_format.h"

#include <array>

#include "runtime/gl/functions.h"
#include "support/error.h"

namespace weft::gl {
namespace {

struct Channel {
  cl_channel_type inOpenCl;
  GLenum type;
  bool isInteger;
  std::array<GLenum, 3> internal;  // With one, two and four components.
};

constexpr Channel channels[] = {
    {CL_UNORM_INT8, GL_UNSIGNED_BYTE, false, {GL_R8, GL_RG8, GL_RGBA8}},
    {CL_UNORM_INT8, GL_UNSIGNED_BYTE, false, {GL_RED, GL_RG, GL_RGBA}},
    {CL_UNORM_INT16, GL_UNSIGNED_SHORT, false, {GL_R16, GL_RG16, GL_RGBA16}},
    {CL_SNORM_INT8, GL_BYTE, false, {GL_R8_SNORM, GL_RG8_SNORM, GL_RGBA8_SNORM}},
    {CL_SNORM_INT16, GL_SHORT, false, {GL_R16_SNORM, GL_RG16_SNORM, GL_RGBA16_SNORM}},
    {CL_HALF_FLOAT, GL_HALF_FLOAT, false, {GL_R16F, GL_RG16F, GL_RGBA16F}},
    {CL_FLOAT, GL_FLOAT, false, {GL_R32F, GL_RG32F, GL_RGBA32F}},
    {CL_SIGNED_INT8, GL_BYTE, true, {GL_R8I, GL_RG8I, GL_RGBA8I}},
    {CL_SIGNED_INT16, GL_SHORT, true, {GL_R16I, GL_RG16I, GL_RGBA16I}},
    {CL_SIGNED_INT32, GL_INT, true, {GL_R32I, GL_RG32I, GL_RGBA32I}},
    {CL_UNSIGNED_INT8, GL_UNSIGNED_BYTE, true, {GL_R8UI, GL_RG8UI, GL_RGBA8UI}},
    {CL_UNSIGNED_INT16, GL_UNSIGNED_SHORT, true, {GL_R16UI, GL_RG16UI, GL_RGBA16UI}},
    {CL_UNSIGNED_INT32, GL_UNSIGNED_INT, true, {GL_R32UI, GL_RG32UI, GL_RGBA32UI}},
};

}  // namespace

PixelFormat checkedFormat(cl_GLenum internal) {
  constexpr cl_channel_order orders[] = {CL_R, CL_RG, CL_RGBA};
  constexpr GLenum components[2][3] = {{GL_RED, GL_RG, GL_RGBA},
                                       {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER}};
  if (internal == GL_SRGB8_ALPHA8)
    return {{CL_sRGBA, CL_UNORM_INT8}, internal, GL_RGBA, GL_UNSIGNED_BYTE};
  for (const Channel& channel : channels)
    for (size_t i = 0; i < std::size(orders); ++i)
      if (channel.internal[i] == internal)
        return {{orders[i], channel.inOpenCl},
                internal,
                components[channel.isInteger][i],
                channel.type};
  fail(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
       "the GL object has the internal format {:#x}, which matches no image format", internal);
}

}  // namespace weft::gl
