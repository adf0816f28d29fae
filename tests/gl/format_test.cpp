// Every format that can be shared keeps its bits, in both directions.
#include <random>

#include "gl/gl_fixture.h"

namespace weft::test {
namespace {

struct Format {
  GLenum internal, components, type;
  size_t pixelBytes;
  cl_image_format inOpenCl;
};

std::vector<Format> sizedFormats() {
  struct Row {
    std::array<GLenum, 3> internal;
    GLenum type;
    size_t bytes;
    cl_channel_type inOpenCl;
  };
  constexpr Row rows[] = {
      {{GL_R8, GL_RG8, GL_RGBA8}, GL_UNSIGNED_BYTE, 1, CL_UNORM_INT8},
      {{GL_R16, GL_RG16, GL_RGBA16}, GL_UNSIGNED_SHORT, 2, CL_UNORM_INT16},
      {{GL_R8_SNORM, GL_RG8_SNORM, GL_RGBA8_SNORM}, GL_BYTE, 1, CL_SNORM_INT8},
      {{GL_R16_SNORM, GL_RG16_SNORM, GL_RGBA16_SNORM}, GL_SHORT, 2, CL_SNORM_INT16},
      {{GL_R16F, GL_RG16F, GL_RGBA16F}, GL_HALF_FLOAT, 2, CL_HALF_FLOAT},
      {{GL_R32F, GL_RG32F, GL_RGBA32F}, GL_FLOAT, 4, CL_FLOAT},
      {{GL_R8I, GL_RG8I, GL_RGBA8I}, GL_BYTE, 1, CL_SIGNED_INT8},
      {{GL_R16I, GL_RG16I, GL_RGBA16I}, GL_SHORT, 2, CL_SIGNED_INT16},
      {{GL_R32I, GL_RG32I, GL_RGBA32I}, GL_INT, 4, CL_SIGNED_INT32},
      {{GL_R8UI, GL_RG8UI, GL_RGBA8UI}, GL_UNSIGNED_BYTE, 1, CL_UNSIGNED_INT8},
      {{GL_R16UI, GL_RG16UI, GL_RGBA16UI}, GL_UNSIGNED_SHORT, 2, CL_UNSIGNED_INT16},
      {{GL_R32UI, GL_RG32UI, GL_RGBA32UI}, GL_UNSIGNED_INT, 4, CL_UNSIGNED_INT32},
  };
  constexpr GLenum components[2][3] = {{GL_RED, GL_RG, GL_RGBA},
                                       {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER}};
  constexpr cl_channel_order orders[] = {CL_R, CL_RG, CL_RGBA};
  std::vector<Format> formats = {
      {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4, {CL_sRGBA, CL_UNORM_INT8}}};
  for (const Row& row : rows) {
    const bool isInteger = row.inOpenCl >= CL_SIGNED_INT8 && row.inOpenCl <= CL_UNSIGNED_INT32;
    for (size_t i = 0; i < 3; ++i)
      formats.push_back({row.internal[i],
                         components[isInteger][i],
                         row.type,
                         row.bytes << i,
                         {orders[i], row.inOpenCl}});
  }
  return formats;
}

class GlFormats : public GlFixture {
 protected:
  static constexpr GLsizei side = 13;

  static GLsizei layersOf(GLenum target) {
    return target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY ? 3 : 1;
  }

  // Among them are NaNs, subnormal numbers and the lowest value of SNORM formats.
  Bytes randomPixels(const Format& format, GLenum target = GL_TEXTURE_2D) {
    Bytes bytes(format.pixelBytes * side * side * layersOf(target));
    constexpr unsigned char edges[] = {0, 0x80, 0xFF};
    for (unsigned char& byte : bytes) byte = random_() % 2 ? random_() : edges[random_() % 3];
    return bytes;
  }

  static GLuint makeTexture(const Format& format, GLenum target, const Bytes& pixels) {
    const bool isFace = target == GL_TEXTURE_CUBE_MAP_NEGATIVE_Y;
    const GLenum binding = isFace ? GL_TEXTURE_CUBE_MAP : target;
    const auto internal = static_cast<GLint>(format.internal);
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(binding, name);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
      glTexParameteri(binding, filter, GL_NEAREST);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (GLenum face = 0; isFace && face < 6; ++face)
      glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, internal, side, side, 0,
                   format.components, format.type, nullptr);
    if (layersOf(target) > 1)
      glTexImage3D(target, 0, internal, side, side, layersOf(target), 0, format.components,
                   format.type, pixels.data());
    else
      glTexImage2D(target, 0, internal, side, side, 0, format.components, format.type,
                   pixels.data());
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
    return name;
  }

  // `share` makes a new image from a GL object that holds `pixels`.
  void expectRoundTrip(const Format& format, GLenum target, const Bytes& pixels,
                       const std::function<MemHandle()>& share) {
    constexpr size_t origin[3] = {};
    const size_t region[] = {side, side, static_cast<size_t>(layersOf(target))};
    const Bytes replacement = randomPixels(format, target);
    for (const Bytes* expected : {&pixels, &replacement}) {
      const MemHandle image = share();
      const auto found = info<cl_image_format>(clGetImageInfo, image, CL_IMAGE_FORMAT);
      ASSERT_EQ(found.image_channel_order, format.inOpenCl.image_channel_order);
      ASSERT_EQ(found.image_channel_data_type, format.inOpenCl.image_channel_data_type);
      const EventHandle acquired = acquire({image});
      Bytes read(pixels.size());
      check(clEnqueueReadImage(queue, image, true, origin, region, 0, 0, read.data(), 0, nullptr,
                               nullptr));
      EXPECT_EQ(read, *expected) << (expected == &pixels ? "from GL" : "to GL");
      check(clEnqueueWriteImage(queue, image, true, origin, region, 0, 0, replacement.data(), 0,
                                nullptr, nullptr));
      EXPECT_EQ(statusOf(release({image})), CL_COMPLETE);
      EXPECT_EQ(statusOf(acquired), CL_COMPLETE);
    }
  }

  void expectTextureRoundTrip(const Format& format, GLenum target = GL_TEXTURE_2D) {
    SCOPED_TRACE(testing::Message() << std::hex << "format " << format.internal << ", type "
                                    << format.type << ", target " << target);
    const Bytes pixels = randomPixels(format, target);
    const GLuint name = makeTexture(format, target, pixels);
    EXPECT_NO_THROW(expectRoundTrip(format, target, pixels, [&] {
      return create(clCreateFromGLTexture, context, 0, target, 0, name);
    }));
  }

 private:
  std::minstd_rand random_;
};

TEST_P(GlFormats, OfTexturesKeepTheirBits) {
  for (const GLenum target :
       {GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y})
    for (const Format& format : sizedFormats()) expectTextureRoundTrip(format, target);
}

TEST_P(GlFormats, OfSmallerLevelsKeepTheirBits) {
  for (const Format& format : sizedFormats()) {
    SCOPED_TRACE(testing::Message() << std::hex << "format " << format.internal);
    const Bytes pixels = randomPixels(format);
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexStorage2D(GL_TEXTURE_2D, 2, format.internal, 2 * side, 2 * side);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, side, side, format.components, format.type,
                    pixels.data());
    EXPECT_NO_THROW(expectRoundTrip(format, GL_TEXTURE_2D, pixels, [&] {
      return create(clCreateFromGLTexture, context, 0, GL_TEXTURE_2D, 1, name);
    }));
  }
}

TEST_P(GlFormats, OfRenderbuffersKeepTheirBits) {
  for (const Format& format : sizedFormats()) {
    SCOPED_TRACE(testing::Message() << std::hex << "format " << format.internal);
    const Bytes pixels = randomPixels(format);
    const GLuint texture = makeTexture(format, GL_TEXTURE_2D, pixels);
    GLuint name = 0;
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorage(GL_RENDERBUFFER, format.internal, side, side);
    ASSERT_EQ(glGetError(), GL_NO_ERROR);
    glCopyImageSubData(texture, GL_TEXTURE_2D, 0, 0, 0, 0, name, GL_RENDERBUFFER, 0, 0, 0, 0, side,
                       side, 1);
    EXPECT_NO_THROW(expectRoundTrip(format, GL_TEXTURE_2D, pixels, [&] {
      return create(clCreateFromGLRenderbuffer, context, 0, name);
    }));
  }
}

// Mesa chooses the depth by the type of the first pixels.
TEST_P(GlFormats, WithoutASizeHaveTheDepthThatGlChose) {
  constexpr GLenum halfFloatOes = 0x8D61;
  constexpr GLenum rgbaSnorm = 0x8F93;
  const std::vector<Format> ofEs = {
      {GL_BGRA, GL_BGRA, GL_UNSIGNED_BYTE, 4, {CL_BGRA, CL_UNORM_INT8}},
      {GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, 4, {CL_RGBA, CL_UNORM_INT8}},
      {GL_RED, GL_RED, GL_UNSIGNED_BYTE, 1, {CL_R, CL_UNORM_INT8}},
      {GL_RG, GL_RG, GL_UNSIGNED_BYTE, 2, {CL_RG, CL_UNORM_INT8}},
      {GL_RGBA, GL_RGBA, GL_FLOAT, 16, {CL_RGBA, CL_FLOAT}},
      {GL_RGBA, GL_RGBA, halfFloatOes, 8, {CL_RGBA, CL_HALF_FLOAT}},
      {GL_RED, GL_RED, GL_FLOAT, 4, {CL_R, CL_FLOAT}},
      {GL_RG, GL_RG, halfFloatOes, 4, {CL_RG, CL_HALF_FLOAT}}};
  const std::vector<Format> ofDesktop = {
      {GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, 4, {CL_RGBA, CL_UNORM_INT8}},
      {GL_RGBA, GL_RGBA, GL_UNSIGNED_SHORT, 8, {CL_RGBA, CL_UNORM_INT16}},
      {GL_RG, GL_RG, GL_UNSIGNED_SHORT, 4, {CL_RG, CL_UNORM_INT16}},
      {GL_RED, GL_RED, GL_UNSIGNED_SHORT, 2, {CL_R, CL_UNORM_INT16}},
      {rgbaSnorm, GL_RGBA, GL_BYTE, 4, {CL_RGBA, CL_SNORM_INT8}},
      {GL_SRGB_ALPHA, GL_RGBA, GL_UNSIGNED_BYTE, 4, {CL_sRGBA, CL_UNORM_INT8}}};
  for (const Format& format : isEs() ? ofEs : ofDesktop) expectTextureRoundTrip(format);
}

TEST_P(GlFormats, ThatArePackedAreWidenedOrRefused) {
  constexpr size_t origin[3] = {};
  constexpr size_t onePixel[] = {1, 1, 1};
  constexpr float magenta[] = {1, 0, 1, 1};
  for (const GLenum type :
       {GL_UNSIGNED_SHORT_4_4_4_4, GL_UNSIGNED_SHORT_5_5_5_1, GL_UNSIGNED_INT_2_10_10_10_REV}) {
    SCOPED_TRACE(testing::Message() << std::hex << "type " << type);
    const bool isDeep = type == GL_UNSIGNED_INT_2_10_10_10_REV;
    const Format format = {GL_RGBA, GL_RGBA, type, isDeep ? 4U : 2U};
    const Bytes pixels = randomPixels(format);
    const GLuint name = makeTexture(format, GL_TEXTURE_2D, pixels);
    if (isEs() && isDeep) {
      EXPECT_EQ(errorOf(clCreateFromGLTexture, context, 0, GL_TEXTURE_2D, 0, name),
                CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
      continue;
    }
    const MemHandle image = create(clCreateFromGLTexture, context, 0, GL_TEXTURE_2D, 0, name);
    acquire({image});
    check(clEnqueueFillImage(queue, image, magenta, origin, onePixel, 0, nullptr, nullptr));
    EXPECT_EQ(statusOf(release({image})), CL_COMPLETE);

    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, name, 0);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    Bytes read(pixels.size());
    glReadPixels(0, 0, side, side, GL_RGBA, type, read.data());
    EXPECT_NE(read, pixels);
    std::copy_n(pixels.begin(), format.pixelBytes, read.begin());
    EXPECT_EQ(read, pixels) << "all but the first pixel are as they were";
  }
}

INSTANTIATE_TEST_SUITE_P(OnEachBinding, GlFormats, everyKindOfContext(), nameOfKind);

}  // namespace
}  // namespace weft::test
