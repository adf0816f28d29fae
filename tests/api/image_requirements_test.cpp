// cl_ext_image_requirements_info.
#include <CL/cl_ext.h>

#include "support/fixture.h"

namespace weft::test {
namespace {

constexpr cl_image_format shorts = {CL_RG, CL_UNSIGNED_INT16}, floats = {CL_RGBA, CL_FLOAT};

class ImageRequirements : public Fixture {
 protected:
  template <class T>
  T ask(cl_uint name, const cl_image_format* format, const cl_image_desc* description) const {
    return info<T>(clGetImageRequirementsInfoEXT, context, nullptr, 0, format, description, name);
  }
  cl_int refusal(cl_uint name, const cl_image_format* format, cl_image_desc description,
                 cl_mem_flags flags = 0) const {
    return clGetImageRequirementsInfoEXT(context, nullptr, flags, format, &description, name, 0,
                                         nullptr, nullptr);
  }
};

TEST_F(ImageRequirements, AlignToAPixel) {
  for (const cl_uint name : {CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT,
                             CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT}) {
    EXPECT_EQ(ask<size_t>(name, &shorts, nullptr), 4);
    EXPECT_EQ(ask<size_t>(name, nullptr, nullptr), 16);
  }
}

TEST_F(ImageRequirements, GiveTheSizeOfTheBufferBehindAnImage) {
  cl_image_desc plane = {CL_MEM_OBJECT_IMAGE2D, 5, 3, 0, 0, 24};
  const auto bytes = ask<size_t>(CL_IMAGE_REQUIREMENTS_SIZE_EXT, &shorts, &plane);
  EXPECT_EQ(bytes, 72);
  const MemHandle buffer = createBuffer(bytes);
  plane.mem_object = buffer;
  const MemHandle image = create(clCreateImage, context, 0, &shorts, &plane, nullptr);
  EXPECT_EQ(info<size_t>(clGetMemObjectInfo, image, CL_MEM_SIZE), bytes);
}

TEST_F(ImageRequirements, GiveTheLargestSizesThatFit) {
  const auto limit = [&](cl_uint name) { return info<size_t>(clGetDeviceInfo, device, name); };
  const cl_image_desc rows = {CL_MEM_OBJECT_IMAGE1D_ARRAY, 4, 0, 0, 4};
  EXPECT_EQ(ask<cl_uint>(CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT, nullptr, &rows),
            limit(CL_DEVICE_IMAGE2D_MAX_WIDTH));
  EXPECT_EQ(ask<cl_uint>(CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT, nullptr, &rows),
            limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE));
  const cl_image_desc anyType = {0, 4, 4, 4, 4};
  EXPECT_EQ(ask<cl_uint>(CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT, &shorts, &anyType),
            limit(CL_DEVICE_IMAGE3D_MAX_HEIGHT));
  const size_t side = limit(CL_DEVICE_IMAGE3D_MAX_DEPTH);
  EXPECT_EQ(ask<cl_uint>(CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT, &floats, nullptr),
            std::min(side, limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE) / (side * side * 16)));
}

TEST_F(ImageRequirements, RefuseWrongQuestions) {
  constexpr cl_uint size = CL_IMAGE_REQUIREMENTS_SIZE_EXT;
  constexpr cl_image_desc row = {CL_MEM_OBJECT_IMAGE1D, 4};
  constexpr cl_image_format none = {CL_INTENSITY, CL_UNORM_SHORT_555};
  EXPECT_REFUSED(refusal(size, nullptr, row), CL_INVALID_VALUE, "needs both");
  EXPECT_REFUSED(refusal(size, &shorts, row, -1), CL_INVALID_VALUE, "flags");
  EXPECT_REFUSED(refusal(CL_IMAGE_FORMAT, &shorts, row), CL_INVALID_VALUE, "param_name");
  EXPECT_REFUSED(refusal(size, &none, row), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "no format");
  EXPECT_REFUSED(refusal(size, &shorts, {CL_MEM_OBJECT_IMAGE1D}), CL_INVALID_IMAGE_DESCRIPTOR,
                 "image_width is 0");
  EXPECT_REFUSED(refusal(CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT, &shorts, row),
                 CL_INVALID_IMAGE_DESCRIPTOR, "a 1D image does not have");
  EXPECT_REFUSED(
      refusal(CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT, &shorts, {CL_MEM_OBJECT_IMAGE2D, 1 << 30}),
      CL_INVALID_IMAGE_DESCRIPTOR, "beyond");
}

}  // namespace
}  // namespace weft::test
