// Creating mipmapped images, and the host's commands on their levels.
#include <bit>
#include <numeric>

#include "support/fixture.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using Origin = std::array<size_t, 4>;
using Region = std::array<size_t, 3>;
using Pixels = std::vector<uint8_t>;

constexpr cl_image_format bytes = {CL_R, CL_UNSIGNED_INT8};

cl_image_desc withLevels(cl_uint count, cl_image_desc shape, cl_mem parent = nullptr) {
  shape.num_mip_levels = count;
  shape.mem_object = parent;
  return shape;
}

class Mipmaps : public Fixture {
 protected:
  MemHandle imageOf(const cl_image_desc& shape) const {
    return create(clCreateImage, context, 0, &bytes, &shape, nullptr);
  }
  cl_int fill(cl_mem image, Origin origin, Region region, cl_uint value) const {
    const cl_uint4 colour = {{value}};
    return clEnqueueFillImage(queue, image, &colour, origin.data(), region.data(), 0, nullptr,
                              nullptr);
  }
  cl_int copy(cl_mem image, Origin from, Origin to, Region region) const {
    return clEnqueueCopyImage(queue, image, image, from.data(), to.data(), region.data(), 0,
                              nullptr, nullptr);
  }
  Pixels pixelsOf(cl_mem image, Origin origin, Region region) const {
    Pixels pixels(region[0] * region[1] * region[2]);
    check(clEnqueueReadImage(queue, image, CL_TRUE, origin.data(), region.data(), 0, 0,
                             pixels.data(), 0, nullptr, nullptr));
    return pixels;
  }

  static constexpr cl_image_desc plane = {CL_MEM_OBJECT_IMAGE2D, 7, 4};
};

TEST_F(Mipmaps, HalveEachDimensionButNotTheLayers) {
  const struct {
    cl_image_desc shape;
    size_t placeOfLevel;
    std::array<Region, 3> sizes;
  } kinds[] = {
      {{CL_MEM_OBJECT_IMAGE1D, 5}, 1, {{{5, 1, 1}, {2, 1, 1}, {1, 1, 1}}}},
      {{CL_MEM_OBJECT_IMAGE1D_ARRAY, 5, 0, 0, 3}, 2, {{{5, 3, 1}, {2, 3, 1}, {1, 3, 1}}}},
      {{CL_MEM_OBJECT_IMAGE2D, 2, 7}, 2, {{{2, 7, 1}, {1, 3, 1}, {1, 1, 1}}}},
      {{CL_MEM_OBJECT_IMAGE2D_ARRAY, 4, 3, 0, 2}, 3, {{{4, 3, 2}, {2, 1, 2}, {1, 1, 2}}}},
      {{CL_MEM_OBJECT_IMAGE3D, 3, 2, 6}, 3, {{{3, 2, 6}, {1, 1, 3}, {1, 1, 1}}}},
  };
  for (const auto& kind : kinds) {
    SCOPED_TRACE(kind.shape.image_type);
    const MemHandle image = imageOf(withLevels(3, kind.shape));
    EXPECT_EQ(info<cl_uint>(clGetImageInfo, image, CL_IMAGE_NUM_MIP_LEVELS), 3);
    const auto corner = [&](size_t level) {
      Origin origin{};
      origin[kind.placeOfLevel] = level;
      return origin;
    };
    for (const size_t level : {2, 1, 0}) {
      EXPECT_OK(fill(image, corner(level), kind.sizes[level], 10 + level));
      for (size_t axis = 0; axis < 3; ++axis) {
        Region larger = kind.sizes[level];
        ++larger[axis];
        EXPECT_EQ(fill(image, corner(level), larger, 0), CL_INVALID_VALUE);
      }
    }
    for (const size_t level : {0, 1, 2})
      EXPECT_THAT(pixelsOf(image, corner(level), kind.sizes[level]), Each(10 + level));
    EXPECT_REFUSED(fill(image, corner(3), {1, 1, 1}, 0), CL_INVALID_MIP_LEVEL, "has 3 levels");
  }
}

TEST_F(Mipmaps, CopyBetweenLevelsAndMapThem) {
  const MemHandle image = imageOf(withLevels(3, plane));
  Pixels ramp(28);
  std::iota(ramp.begin(), ramp.end(), 0);
  EXPECT_OK(clEnqueueCopyBufferToImage(queue, bufferOf(ramp), image, 0, Origin{}.data(),
                                       Region{7, 4, 1}.data(), 0, nullptr, nullptr));
  EXPECT_OK(copy(image, {1, 0, 0}, {0, 0, 1}, {3, 2, 1}));
  EXPECT_EQ(copy(image, {1, 0, 1}, {0, 0, 1}, {2, 2, 1}), CL_MEM_COPY_OVERLAP);
  const MemHandle view = imageOf(withLevels(3, plane, image));
  EXPECT_THAT(pixelsOf(view, {0, 0, 1}, {3, 2, 1}), ElementsAre(1, 2, 3, 8, 9, 10));

  size_t pitch = 0;
  auto* mapped = static_cast<uint8_t*>(create(clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_READ,
                                              Origin{1, 0, 1}.data(), Region{2, 2, 1}.data(),
                                              &pitch, nullptr, 0, nullptr, nullptr));
  EXPECT_EQ(mapped[pitch + 1], 10);
  EXPECT_OK(clEnqueueUnmapMemObject(queue, image, mapped, 0, nullptr, nullptr));
}

TEST_F(Mipmaps, RefuseWhatCannotHaveLevels) {
  const auto refusal = [&](const cl_image_desc& shape, void* pixels = nullptr) {
    return errorOf(clCreateImage, context, pixels ? CL_MEM_COPY_HOST_PTR : 0, &bytes, &shape,
                   pixels);
  };
  const MemHandle buffer = createBuffer(256);
  EXPECT_REFUSED(refusal(withLevels(4, plane)), CL_INVALID_IMAGE_DESCRIPTOR, "at most 3");
  EXPECT_REFUSED(refusal(withLevels(2, plane), Pixels(64).data()), CL_INVALID_HOST_PTR,
                 "mipmapped");
  EXPECT_REFUSED(refusal(withLevels(2, plane, buffer)), CL_INVALID_IMAGE_DESCRIPTOR, "is a buffer");
  EXPECT_REFUSED(refusal(withLevels(2, {CL_MEM_OBJECT_IMAGE1D_BUFFER, 8}, buffer)),
                 CL_INVALID_IMAGE_DESCRIPTOR, "is a buffer");
  EXPECT_REFUSED(refusal(withLevels(2, plane, imageOf(plane))), CL_INVALID_IMAGE_DESCRIPTOR,
                 "levels");
  EXPECT_EQ(fill(imageOf(withLevels(1, plane)), {0, 0, 1}, {1, 1, 1}, 0), CL_INVALID_VALUE);
}

TEST_F(Mipmaps, HaveSamplersThatKeepTheirLimits) {
  cl_sampler_properties list[] = {CL_SAMPLER_LOD_MAX_KHR, std::bit_cast<cl_uint>(2.5F),
                                  CL_SAMPLER_MIP_FILTER_MODE_KHR, CL_FILTER_LINEAR, 0};
  const SamplerHandle sampler = create(clCreateSamplerWithProperties, context, +list);
  EXPECT_EQ(info<float>(clGetSamplerInfo, sampler, CL_SAMPLER_LOD_MIN_KHR), 0);
  EXPECT_EQ(info<float>(clGetSamplerInfo, sampler, CL_SAMPLER_LOD_MAX_KHR), 2.5F);
  EXPECT_EQ(info<cl_uint>(clGetSamplerInfo, sampler, CL_SAMPLER_MIP_FILTER_MODE_KHR),
            CL_FILTER_LINEAR);
  list[3] = 7;
  EXPECT_REFUSED(errorOf(clCreateSamplerWithProperties, context, +list), CL_INVALID_VALUE,
                 "CL_SAMPLER_MIP_FILTER_MODE_KHR");
  list[1] = std::bit_cast<cl_uint>(NAN);
  EXPECT_REFUSED(errorOf(clCreateSamplerWithProperties, context, +list), CL_INVALID_VALUE, "NaN");
}

}  // namespace
}  // namespace weft::test
