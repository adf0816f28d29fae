// Creating images and samplers, and the host's commands on images.

#include "support/fixture.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using Triple = std::array<size_t, 3>;

constexpr cl_image_format bytes = {CL_R, CL_UNSIGNED_INT8}, colours = {CL_RGBA, CL_UNORM_INT8};
constexpr Triple corner = {0, 0, 0};

class Images : public Fixture {
 protected:
  MemHandle image(cl_image_format format, cl_image_desc shape, cl_mem_flags flags = 0,
                  void* pixels = nullptr) const {
    return create(clCreateImage, context, flags, &format, &shape, pixels);
  }
  cl_int refusal(cl_image_format format, cl_image_desc shape, void* pixels = nullptr) const {
    return errorOf(clCreateImage, context, pixels ? CL_MEM_USE_HOST_PTR : 0, &format, &shape,
                   pixels);
  }
  cl_int readImage(cl_mem source, Triple origin, Triple region, void* target, size_t row = 0,
                   size_t slice = 0) const {
    return clEnqueueReadImage(queue, source, CL_TRUE, origin.data(), region.data(), row, slice,
                              target, 0, nullptr, nullptr);
  }
  cl_int copyImage(cl_mem source, cl_mem target, Triple from, Triple to, Triple region) const {
    return clEnqueueCopyImage(queue, source, target, from.data(), to.data(), region.data(), 0,
                              nullptr, nullptr);
  }
  template <typename Pixel, typename Colour>
  Pixel filled(cl_image_format format, std::array<Colour, 4> colour) const {
    const MemHandle target = image(format, {CL_MEM_OBJECT_IMAGE2D, 3, 2});
    check(clEnqueueFillImage(queue, target, colour.data(), corner.data(), Triple{3, 2, 1}.data(), 0,
                             nullptr, nullptr));
    Pixel pixel{};
    check(readImage(target, {2, 1, 0}, {1, 1, 1}, &pixel));
    return pixel;
  }
};

cl_image_desc over(const MemHandle& parent, cl_image_desc shape) {
  shape.mem_object = parent;
  return shape;
}

TEST_F(Images, RefuseWrongDescriptions) {
  constexpr cl_image_desc plane = {CL_MEM_OBJECT_IMAGE2D, 4, 4};
  std::array<char, 256> host{};
  EXPECT_REFUSED(refusal({CL_RGBA, CL_UNORM_SHORT_565}, plane), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                 "image_format");
  EXPECT_REFUSED(refusal({CL_RGB, CL_UNORM_SHORT_565}, plane), CL_IMAGE_FORMAT_NOT_SUPPORTED,
                 "image_format");
  EXPECT_REFUSED(refusal({CL_DEPTH, CL_FLOAT}, {CL_MEM_OBJECT_IMAGE1D, 4}),
                 CL_IMAGE_FORMAT_NOT_SUPPORTED, "a 1D image");
  EXPECT_REFUSED(refusal(bytes, {CL_MEM_OBJECT_BUFFER, 4}), CL_INVALID_IMAGE_DESCRIPTOR,
                 "image_type");
  EXPECT_REFUSED(refusal(bytes, {CL_MEM_OBJECT_IMAGE1D_ARRAY, 4}), CL_INVALID_IMAGE_SIZE,
                 "image_array_size is 0");
  EXPECT_REFUSED(refusal(bytes, {CL_MEM_OBJECT_IMAGE3D, 4, 4096, 1}), CL_INVALID_IMAGE_SIZE,
                 "image_height is 4096");
  EXPECT_REFUSED(refusal(bytes, {CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, 8}),
                 CL_INVALID_IMAGE_DESCRIPTOR, "host_ptr is NULL");
  EXPECT_REFUSED(refusal(colours, {CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, 18}, host.data()),
                 CL_INVALID_IMAGE_DESCRIPTOR, "image_row_pitch is 18");
  EXPECT_REFUSED(refusal(bytes, {CL_MEM_OBJECT_IMAGE1D_BUFFER, 4}), CL_INVALID_IMAGE_DESCRIPTOR,
                 "mem_object");
  EXPECT_REFUSED(refusal(colours, over(createBuffer(63), plane)), CL_INVALID_IMAGE_DESCRIPTOR,
                 "64 bytes");
  EXPECT_REFUSED(refusal({CL_BGRA, CL_UNORM_INT8}, over(image(colours, plane), plane)),
                 CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "compatible");
}

TEST_F(Images, KeepTheLayersOfA1dArrayASlicePitchApart) {
  std::string host = "ab..--..cd..--..ef..--..";
  const MemHandle layers = image(bytes, {CL_MEM_OBJECT_IMAGE1D_ARRAY, 2, 0, 0, 3, 4, 8},
                                 CL_MEM_USE_HOST_PTR, host.data());
  EXPECT_EQ(info<size_t>(clGetImageInfo, layers, CL_IMAGE_HEIGHT), 0u);
  EXPECT_EQ(info<size_t>(clGetImageInfo, layers, CL_IMAGE_ARRAY_SIZE), 3u);
  std::string out = "......";
  ASSERT_OK(readImage(layers, {0, 1, 0}, {2, 2, 1}, out.data(), 2, 3));
  EXPECT_EQ(out, "cd.ef.");

  size_t row = 0;
  size_t slice = 0;
  void* mapped =
      create(clEnqueueMapImage, queue, layers, CL_TRUE, CL_MAP_READ, Triple{1, 2, 0}.data(),
             Triple{1, 1, 1}.data(), &row, &slice, 0, nullptr, nullptr);
  EXPECT_EQ(mapped, &host[17]);
  EXPECT_EQ(std::pair(row, slice), (std::pair<size_t, size_t>(4, 8)));
  EXPECT_OK(clEnqueueUnmapMemObject(queue, layers, mapped, 0, nullptr, nullptr));
}

TEST_F(Images, MapNoPixelForWritingTwice) {
  const MemHandle plane = image(bytes, {CL_MEM_OBJECT_IMAGE2D, 8, 8});
  const auto map = [&](const Triple& origin, const Triple& size) {
    size_t row = 0;
    return errorOf(clEnqueueMapImage, queue, plane, CL_TRUE, CL_MAP_WRITE, origin.data(),
                   size.data(), &row, nullptr, 0, nullptr, nullptr);
  };
  EXPECT_OK(map({0, 0, 0}, {4, 4, 1}));
  EXPECT_OK(map({4, 0, 0}, {4, 8, 1}));
  EXPECT_REFUSED(map({3, 3, 0}, {1, 2, 1}), CL_INVALID_OPERATION, "already mapped");
  EXPECT_OK(map({0, 4, 0}, {4, 4, 1}));
}

TEST_F(Images, CopyBetweenShapesAndBuffers) {
  std::string letters = "abcdefgh";
  const MemHandle cube =
      image(bytes, {CL_MEM_OBJECT_IMAGE3D, 2, 2, 2}, CL_MEM_COPY_HOST_PTR, letters.data());
  const MemHandle store = bufferOf(std::vector(8, '.'));
  const MemHandle flat = bufferOf(std::vector(3, '.'));
  const MemHandle plane = image(bytes, over(store, {CL_MEM_OBJECT_IMAGE2D, 3, 2, 0, 0, 4}));
  ASSERT_OK(copyImage(cube, plane, {0, 0, 1}, {1, 0, 0}, {2, 2, 1}));
  EXPECT_THAT(read<char>(store), ElementsAre('.', 'e', 'f', '.', '.', 'g', 'h', '.'));
  ASSERT_OK(clEnqueueCopyImageToBuffer(queue, cube, flat, Triple{1, 1, 0}.data(),
                                       Triple{1, 1, 2}.data(), 1, 0, nullptr, nullptr));
  EXPECT_THAT(read<char>(flat), ElementsAre('.', 'd', 'h'));

  EXPECT_REFUSED(copyImage(plane, plane, corner, {1, 0, 0}, {2, 1, 1}), CL_MEM_COPY_OVERLAP,
                 "overlap");
  EXPECT_OK(copyImage(plane, plane, corner, {1, 1, 0}, {2, 1, 1}));
  EXPECT_REFUSED(copyImage(cube, plane, corner, corner, {1, 1, 2}), CL_INVALID_VALUE,
                 "dst_origin[2]");
  EXPECT_REFUSED(
      copyImage(cube, image(colours, {CL_MEM_OBJECT_IMAGE1D, 1}), corner, corner, {1, 1, 1}),
      CL_IMAGE_FORMAT_MISMATCH, "format");
  EXPECT_REFUSED(readImage(cube, {SIZE_MAX, 0, 0}, {2, 1, 1}, letters.data()), CL_INVALID_VALUE,
                 "origin[0]");
  EXPECT_REFUSED(readImage(store, corner, {1, 1, 1}, letters.data()), CL_INVALID_MEM_OBJECT,
                 "image");
}

TEST_F(Images, FillWithConvertedColours) {
  EXPECT_EQ((filled<cl_uint, float>({CL_BGRA, CL_UNORM_INT8}, {2, 0.5f, NAN, 0.2f})), 0x33ff8000u);
  EXPECT_EQ((filled<cl_uint, float>({CL_sRGBA, CL_UNORM_INT8}, {0.5f, 0, 1, 0.5f})), 0x80ff00bcu);
  EXPECT_EQ((filled<cl_uint, float>({CL_RG, CL_SNORM_INT16}, {-1, 9})), 0x7fff8001u);
  EXPECT_EQ((filled<cl_ushort, float>({CL_A, CL_HALF_FLOAT}, {0, 0, 0, 1.5f})), 0x3e00);
  EXPECT_EQ((filled<cl_ushort, int>({CL_RG, CL_SIGNED_INT8}, {-300, 300})), 0x7f80);
}

TEST_F(Images, MustSuitTheKernelsArgument) {
  const KernelHandle kernel = buildKernel("kernel void k(image2d_t in, image2d_depth_t z) {}");
  const auto set = [&](cl_uint index, cl_image_desc shape, cl_mem_flags flags) {
    return clSetKernelArg(kernel, index, sizeof(cl_mem), image(bytes, shape, flags).address());
  };
  EXPECT_REFUSED(set(0, {CL_MEM_OBJECT_IMAGE1D, 1}, 0), CL_INVALID_MEM_OBJECT, "a 1D image");
  EXPECT_REFUSED(set(1, {CL_MEM_OBJECT_IMAGE2D, 1, 1}, 0), CL_INVALID_MEM_OBJECT, "CL_DEPTH");
  EXPECT_REFUSED(set(0, {CL_MEM_OBJECT_IMAGE2D, 1, 1}, CL_MEM_WRITE_ONLY), CL_INVALID_ARG_VALUE,
                 "read_only");
}

using Samplers = Fixture;

TEST_F(Samplers, TakeEachPropertyOnce) {
  std::vector<cl_sampler_properties> list = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
  const SamplerHandle sampler = create(clCreateSamplerWithProperties, context, list.data());
  EXPECT_EQ(info<decltype(list)>(clGetSamplerInfo, sampler, CL_SAMPLER_PROPERTIES), list);
  EXPECT_EQ(info<cl_uint>(clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE),
            cl_uint{CL_ADDRESS_CLAMP});
  list.insert(list.begin(), {CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST});
  EXPECT_REFUSED(errorOf(clCreateSamplerWithProperties, context, list.data()), CL_INVALID_VALUE,
                 "twice");
  EXPECT_REFUSED(errorOf(clCreateSampler, context, CL_TRUE, 0, CL_FILTER_LINEAR), CL_INVALID_VALUE,
                 "addressing_mode");
}

}  // namespace
}  // namespace weft::test
