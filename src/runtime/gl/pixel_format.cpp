#include "runtime/gl/pixel_format.h"

#include <algorithm>
#include <array>

#include "runtime/gl/functions.h"
#include "support/error.h"

namespace weft::gl {
namespace {

// From OpenGL ES and the compatibility profile, which glcorearb.h leaves out.
constexpr GLenum bgra8 = 0x93A1;
constexpr GLenum redSnorm = 0x8F90, rgSnorm = 0x8F91, rgbaSnorm = 0x8F93;
constexpr GLenum fourComponents = 4;

constexpr GLenum unorm = GL_UNSIGNED_NORMALIZED;
constexpr GLenum snorm = GL_SIGNED_NORMALIZED;

// With one, two and four components.
using Internals = std::array<GLenum, 3>;

struct Channel {
  cl_channel_type inOpenCl;
  GLenum type;
  GLenum kind;
  size_t bits;
  Internals sized;
};

// The narrowest of each kind comes first.
constexpr Channel channels[] = {
    {CL_UNORM_INT8, GL_UNSIGNED_BYTE, unorm, 8, {GL_R8, GL_RG8, GL_RGBA8}},
    {CL_UNORM_INT16, GL_UNSIGNED_SHORT, unorm, 16, {GL_R16, GL_RG16, GL_RGBA16}},
    {CL_SNORM_INT8, GL_BYTE, snorm, 8, {GL_R8_SNORM, GL_RG8_SNORM, GL_RGBA8_SNORM}},
    {CL_SNORM_INT16, GL_SHORT, snorm, 16, {GL_R16_SNORM, GL_RG16_SNORM, GL_RGBA16_SNORM}},
    {CL_HALF_FLOAT, GL_HALF_FLOAT, GL_FLOAT, 16, {GL_R16F, GL_RG16F, GL_RGBA16F}},
    {CL_FLOAT, GL_FLOAT, GL_FLOAT, 32, {GL_R32F, GL_RG32F, GL_RGBA32F}},
    {CL_SIGNED_INT8, GL_BYTE, GL_INT, 8, {GL_R8I, GL_RG8I, GL_RGBA8I}},
    {CL_SIGNED_INT16, GL_SHORT, GL_INT, 16, {GL_R16I, GL_RG16I, GL_RGBA16I}},
    {CL_SIGNED_INT32, GL_INT, GL_INT, 32, {GL_R32I, GL_RG32I, GL_RGBA32I}},
    {CL_UNSIGNED_INT8, GL_UNSIGNED_BYTE, GL_UNSIGNED_INT, 8, {GL_R8UI, GL_RG8UI, GL_RGBA8UI}},
    {CL_UNSIGNED_INT16, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT, 16, {GL_R16UI, GL_RG16UI, GL_RGBA16UI}},
    {CL_UNSIGNED_INT32, GL_UNSIGNED_INT, GL_UNSIGNED_INT, 32, {GL_R32UI, GL_RG32UI, GL_RGBA32UI}},
};

struct Unsized {
  GLenum internal;
  size_t column;  // Of Internals.
  GLenum usualKind;
};

constexpr Unsized unsizedFormats[] = {
    {GL_RED, 0, unorm},   {GL_RG, 1, unorm},   {GL_RGBA, 2, unorm},   {fourComponents, 2, unorm},
    {redSnorm, 0, snorm}, {rgSnorm, 1, snorm}, {rgbaSnorm, 2, snorm},
};

GLenum sizedFormatOf(GLenum internal, ChannelStorage storage) {
  if (internal == GL_SRGB_ALPHA && storage.bits == 8) return GL_SRGB8_ALPHA8;
  if (internal == GL_BGRA && storage.bits == 8) return bgra8;
  const auto* unsized = std::ranges::find(unsizedFormats, internal, &Unsized::internal);
  if (unsized == std::end(unsizedFormats)) return internal;
  const GLenum kind = storage.kind ? storage.kind : unsized->usualKind;
  for (const Channel& channel : channels)
    if (channel.kind == kind && channel.bits >= storage.bits) return channel.sized[unsized->column];
  return internal;
}

}  // namespace

PixelFormat checkedFormat(cl_GLenum internal, ChannelStorage storage) {
  constexpr cl_channel_order orders[] = {CL_R, CL_RG, CL_RGBA};
  constexpr GLenum components[2][3] = {{GL_RED, GL_RG, GL_RGBA},
                                       {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER}};
  const GLenum sized = sizedFormatOf(internal, storage);
  if (sized == GL_SRGB8_ALPHA8)
    return {{CL_sRGBA, CL_UNORM_INT8}, internal, sized, GL_RGBA, GL_UNSIGNED_BYTE};
  if (sized == bgra8) return {{CL_BGRA, CL_UNORM_INT8}, internal, sized, GL_BGRA, GL_UNSIGNED_BYTE};
  for (const Channel& channel : channels) {
    const bool isInteger = channel.kind == GL_INT || channel.kind == GL_UNSIGNED_INT;
    for (size_t i = 0; i < std::size(orders); ++i)
      if (channel.sized[i] == sized)
        return {
            {orders[i], channel.inOpenCl}, internal, sized, components[isInteger][i], channel.type};
  }
  fail(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
       "the GL object has the internal format {:#x}, which matches no image format", internal);
}

}  // namespace weft::gl
