// Image reads and writes in kernels, against the specification's formulas.

#include "support/fixture.h"
#include "support/guarded_memory.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

class ImageKernels : public Fixture {
 protected:
  template <typename T>
  MemHandle imageOf(cl_image_format format, cl_image_desc shape, std::vector<T> pixels) const {
    return create(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data());
  }
  std::vector<uint8_t> bytesOf(cl_mem image, std::array<size_t, 3> region) const {
    std::vector<uint8_t> bytes(info<size_t>(clGetMemObjectInfo, image, CL_MEM_SIZE));
    const std::array<size_t, 3> origin{};
    check(clEnqueueReadImage(queue, image, CL_TRUE, origin.data(), region.data(), 0, 0,
                             bytes.data(), 0, nullptr, nullptr));
    return bytes;
  }
};

// The pixel that an index stands for, or -1 for the border.
int address(int index, int size, cl_addressing_mode mode) {
  const int wrapped = (index % (2 * size) + 2 * size) % (2 * size);
  if (mode == CL_ADDRESS_REPEAT) return wrapped % size;
  if (mode == CL_ADDRESS_MIRRORED_REPEAT) return std::min(wrapped, 2 * size - 1 - wrapped);
  if (mode == CL_ADDRESS_CLAMP) return index >= 0 && index < size ? index : -1;
  return std::clamp(index, 0, size - 1);
}

using CubeSize = std::array<int, 3>;

float sampleCube(const std::vector<float>& pixels, CubeSize size, const float* at,
                 cl_addressing_mode mode, bool isLinear) {
  float sum = 0;
  for (int corner = 0; corner < (isLinear ? 8 : 1); ++corner) {
    float weight = 1;
    int index = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const float position = at[axis] * size[axis] - (isLinear ? 0.5f : 0);
      const int step = corner >> axis & 1;
      const float fraction = position - std::floor(position);
      const int pixel = address(static_cast<int>(std::floor(position)) + step, size[axis], mode);
      if (isLinear) weight *= step ? fraction : 1 - fraction;
      if (pixel < 0) weight = 0;
      index = index * size[axis] + std::max(pixel, 0);
    }
    sum += weight * pixels[index];
  }
  return sum;
}

class ImageSampling : public Fixture {
 protected:
  // Compares the first channel of a random image that ends at an unmapped page.
  template <typename Channel>
  void expectFormulas(cl_image_format format, int channels, size_t width, cl_addressing_mode mode,
                      cl_filter_mode filter) {
    SCOPED_TRACE(testing::Message() << channels * sizeof(Channel) << " bytes, width " << width
                                    << std::hex << ", " << mode << ' ' << filter);
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE3D, width, 4, 2};
    std::vector<float> pixels(width * 4 * 2);
    std::vector<float> at(4 * 200);
    std::vector<float> out(200);
    std::vector<float> expected;
    const GuardedMemory memory(pixels.size() * channels * sizeof(Channel),
                               GuardedMemory::Guard::after);
    const std::span stored(reinterpret_cast<Channel*>(memory.data()), pixels.size() * channels);
    const float one = std::is_integral_v<Channel> ? std::numeric_limits<Channel>::max() : 1;
    for (Channel& channel : stored) channel = random_() % 101 * one / 100;
    for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = stored[i * channels] / one;
    for (float& coordinate : at) coordinate = (random_() % 512 + 0.5f) / 128 - 1.5f;
    expected.reserve(out.size());
    for (size_t i = 0; i < out.size(); ++i)
      expected.push_back(sampleCube(pixels, {static_cast<int>(width), 4, 2}, &at[4 * i], mode,
                                    filter == CL_FILTER_LINEAR));

    const MemHandle cube =
        create(clCreateImage, context, CL_MEM_USE_HOST_PTR, &format, &shape, memory.data());
    const SamplerHandle sampler = create(clCreateSampler, context, CL_TRUE, mode, filter);
    run(kernel_, {200}, out, at, cube, sampler);
    EXPECT_THAT(out, Pointwise(FloatNear(1e-5), expected));

    // Their values are undefined, but they must not read outside the image.
    std::vector wild = {NAN, INFINITY, -INFINITY, 0.f, 1e30f, -1e30f, -1e-30f, 0.f};
    run(kernel_, {2}, out, wild, cube, sampler);
  }

 private:
  std::mt19937 random_{1};
  KernelHandle kernel_ = buildKernel(R"(
    kernel void k(global float* out, global float4* at, image3d_t in, sampler_t s) {
      out[get_global_id(0)] = read_imagef(in, s, at[get_global_id(0)]).x;
    })");
};

// After eight variants of the kernel, the second width meets the one that takes any format.
TEST_F(ImageSampling, FollowsEveryMode) {
  for (const size_t width : {7, 1})
    for (cl_uint mode = CL_ADDRESS_CLAMP_TO_EDGE; mode <= CL_ADDRESS_MIRRORED_REPEAT; ++mode)
      for (const cl_uint filter : {CL_FILTER_NEAREST, CL_FILTER_LINEAR})
        expectFormulas<float>({CL_R, CL_FLOAT}, 1, width, mode, filter);
}

TEST_F(ImageSampling, FiltersPixelsOfEverySize) {
  const cl_filter_mode linear = CL_FILTER_LINEAR;
  expectFormulas<uint8_t>({CL_R, CL_UNORM_INT8}, 1, 3, CL_ADDRESS_CLAMP_TO_EDGE, linear);
  expectFormulas<uint8_t>({CL_R, CL_UNORM_INT8}, 1, 5, CL_ADDRESS_REPEAT, linear);
  expectFormulas<uint8_t>({CL_RG, CL_UNORM_INT8}, 2, 4, CL_ADDRESS_CLAMP, linear);
  expectFormulas<uint16_t>({CL_RGBA, CL_UNORM_INT16}, 4, 5, CL_ADDRESS_CLAMP, linear);
  expectFormulas<float>({CL_RGBA, CL_FLOAT}, 4, 5, CL_ADDRESS_REPEAT, linear);
}

TEST_F(ImageKernels, FilterOnlyTheSelectedPixels) {
  std::vector<float> out(2);
  run(R"(
    constant sampler_t s = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    kernel void k(global float* out, image1d_t in) {
      out[get_global_id(0)] = read_imagef(in, s, 0.25f + 3.5f * get_global_id(0)).x;
    })",
      {2}, out, imageOf<float>({CL_R, CL_FLOAT}, {CL_MEM_OBJECT_IMAGE1D, 4}, {3, NAN, NAN, 5}));
  EXPECT_THAT(out, ElementsAre(3, 5));
}

TEST_F(ImageKernels, ConvertEverySrgbValueBothWays) {
  constexpr cl_image_format format = {CL_sRGBA, CL_UNORM_INT8};
  constexpr cl_image_desc shape = {CL_MEM_OBJECT_IMAGE1D, 256};
  std::vector<uint8_t> ramp;
  for (int value = 0; value < 256; ++value) ramp.insert(ramp.end(), 4, value);
  const MemHandle copy = imageOf(format, shape, std::vector<uint8_t>(ramp.size()));
  std::vector<float> out(256);
  run(R"(
    kernel void k(global float* out, image1d_t in, write_only image1d_t copy) {
      int x = get_global_id(0);
      float4 colour = read_imagef(in, x);
      out[x] = colour.y;
      write_imagef(copy, x, colour);
    })",
      {256}, out, imageOf(format, shape, ramp), copy);
  EXPECT_EQ(bytesOf(copy, {256, 1, 1}), ramp);
  for (int value = 0; value < 256; ++value) {
    const double c = value / 255.0;
    const double linear = c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4);
    EXPECT_NEAR(out[value], linear, linear * 1e-4) << value;
  }
}

// A pixel written by a kernel, and one copied by reading and writing, both match the host's fill.
TEST_F(ImageKernels, AgreeWithTheHostInEveryFormat) {
  const ProgramHandle program = buildProgram(R"(
    #define KERNEL(name, T, suffix)                                              \
      kernel void name(read_write image1d_t image, T colour) {                   \
        write_image##suffix(image, 1, colour);                                   \
        write_image##suffix(image, 2, read_image##suffix(image, 0));             \
      }
    KERNEL(real, float4, f) KERNEL(whole, int4, i) KERNEL(natural, uint4, ui))",
                                             "-cl-std=CL3.0");
  const std::array<KernelHandle, 3> kernels = {create(clCreateKernel, program, "real"),
                                               create(clCreateKernel, program, "whole"),
                                               create(clCreateKernel, program, "natural")};
  std::vector<cl_image_format> formats(256);
  cl_uint count = 0;
  ASSERT_OK(clGetSupportedImageFormats(context, CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE1D,
                                       formats.size(), formats.data(), &count));
  ASSERT_GE(count, 38u);
  for (const cl_image_format format : std::span(formats).first(count)) {
    const cl_channel_type type = format.image_channel_data_type;
    const bool isInteger = type >= CL_SIGNED_INT8 && type <= CL_UNSIGNED_INT32;
    const cl_int4 colour = isInteger ? cl_int4{{-5, 70000, 99, -200}}
                                     : std::bit_cast<cl_int4>(cl_float4{{0.3f, -0.6f, 1.7f, 0.1f}});
    const MemHandle image = imageOf(format, {CL_MEM_OBJECT_IMAGE1D, 3}, std::vector<cl_int4>(3));
    const std::array<size_t, 3> origin = {0, 0, 0};
    const std::array<size_t, 3> one = {1, 1, 1};
    ASSERT_OK(
        clEnqueueFillImage(queue, image, &colour, origin.data(), one.data(), 0, nullptr, nullptr));
    const size_t integerKernel = type <= CL_SIGNED_INT32 ? 1 : 2;
    run(kernels[isInteger ? integerKernel : 0], {1}, image, colour);
    const std::vector<uint8_t> bytes = bytesOf(image, {3, 1, 1});
    std::vector<uint8_t> expected;
    expected.reserve(bytes.size());
    for (size_t i = 0; i < bytes.size(); ++i) expected.push_back(bytes[i % (bytes.size() / 3)]);
    EXPECT_EQ(bytes, expected) << std::hex << format.image_channel_order << ' ' << type;
  }
}

TEST_F(ImageKernels, ReadExactEndsAndBorders) {
  std::vector<float> out(24);
  run(R"(
    constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    kernel void k(global float4* out, image1d_t a, image1d_t b, image1d_t c, image1d_t d) {
      out[0] = read_imagef(a, 0);
      out[1] = read_imagef(b, 0);
      out[2] = read_imagef(c, 0);
      out[3] = convert_float4(read_imageh(d, border, 0.5f));
      out[4] = read_imagef(a, border, 1);
      out[5] = read_imagef(c, border, -1);
    })",
      {1}, out,
      imageOf<int8_t>({CL_RGBA, CL_SNORM_INT8}, {CL_MEM_OBJECT_IMAGE1D, 1}, {-128, -127, 0, 127}),
      imageOf<uint8_t>({CL_sBGRA, CL_UNORM_INT8}, {CL_MEM_OBJECT_IMAGE1D, 1}, {255, 0, 0, 255}),
      imageOf<int16_t>({CL_RG, CL_SNORM_INT16}, {CL_MEM_OBJECT_IMAGE1D, 1}, {32767, -32768}),
      imageOf<uint16_t>({CL_INTENSITY, CL_UNORM_INT16}, {CL_MEM_OBJECT_IMAGE1D, 1}, {65535}));
  EXPECT_THAT(
      out, ElementsAre(-1, -1, 0, 1, 0, 0, 1, 1, 1, -1, 0, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 1));
}

TEST_F(ImageKernels, ClampLayersAndDropWritesOutside) {
  const MemHandle layers =
      imageOf<float>({CL_DEPTH, CL_FLOAT}, {CL_MEM_OBJECT_IMAGE2D_ARRAY, 1, 1, 0, 3}, {10, 20, 30});
  const MemHandle target =
      imageOf({CL_R, CL_UNSIGNED_INT8}, {CL_MEM_OBJECT_IMAGE3D, 3, 1, 2}, std::vector<uint8_t>(6));
  run(R"(
    constant sampler_t s = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
    kernel void k(image2d_array_depth_t in, write_only image3d_t out) {
      int x = get_global_id(0) - 2;
      float z = read_imagef(in, s, (float4)(0.5f, 0.5f, 3.5f * x - 3, 0));
      int sizes = get_image_array_size(in) + get_image_dim(out).z;
      write_imageui(out, (int4)(x, 0, 1, 0), (uint4)(z + sizes));
    })",
      {40}, layers, target);
  EXPECT_THAT(bytesOf(target, {3, 1, 2}), ElementsAre(0, 0, 0, 15, 15, 35));
}

TEST_F(ImageKernels, PassImagesAndSamplersToFunctions) {
  std::vector<float> out(40);
  run(R"(
    constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    float at(image1d_t image, sampler_t s) { return read_imagef(image, s, 0.25f).x; }
    float pick(image1d_t a, image1d_t b, sampler_t s, int i) { return i & 1 ? at(a, s) : at(b, s); }
    kernel void k(global float* out, image1d_t a, image1d_t b, sampler_t given) {
      int i = get_global_id(0);
      out[i] = i & 2 ? pick(a, b, given, i) : pick(a, b, edge, i);
    })",
      {40}, out, imageOf<float>({CL_R, CL_FLOAT}, {CL_MEM_OBJECT_IMAGE1D, 1}, {8}),
      imageOf<uint8_t>({CL_R, CL_UNORM_INT8}, {CL_MEM_OBJECT_IMAGE1D, 1}, {255}),
      SamplerHandle(
          create(clCreateSampler, context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR)));
  for (size_t i = 0; i < out.size(); ++i)
    EXPECT_FLOAT_EQ(out[i], (i & 1 ? 8 : 1) * (i & 2 ? 0.75f : 1));
}

}  // namespace
}  // namespace weft::test
