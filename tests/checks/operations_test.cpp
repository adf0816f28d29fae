// Arithmetic and image accesses that have no defined result, and loops that have no end.
#include "checks/checked.h"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Operations : public Checked {
 protected:
  std::string reportsOfValue(const std::string& value) {
    return reportsOfBody("int n = in[i]; out[i] = " + value + ";");
  }

  // The image has 8 by 4 pixels, and `i` goes from 0 to 8.
  std::string reportsOfImage(cl_channel_type type, const std::string& body) {
    const cl_image_format format = {CL_RGBA, type};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 8, 4};
    const MemHandle image(clCreateImage(context, 0, &format, &shape, nullptr, nullptr));
    const std::string access = body.starts_with("write") ? "write_only" : "read_only";
    return reportsOf(
        "constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST,"
        "  none = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST, smooth = CLK_ADDRESS_CLAMP | "
        "CLK_FILTER_LINEAR;"
        "kernel void k(" +
            access + " image2d_t image) { int i = get_global_id(0);" + body + "; }",
        {9}, image.get());
  }
};

TEST_F(Operations, WarnOfDivisionByZero) {
  EXPECT_THAT(reportsOfValue("7 / (n - 3)"),
              AllOf(HasSubstr("warning: integer division by zero"), HasSubstr("work-item (3)\n")));
  EXPECT_THAT(reportsOfValue("((uint2)7 % (uint2)(1, n)).x"), HasSubstr("division by zero"));
  EXPECT_EQ(reportsOfValue("n ? 7 / n : 0"), "");
}

TEST_F(Operations, WarnOfSignedOverflow) {
  EXPECT_THAT(reportsOfValue("n + (INT_MAX - 62)"),
              HasSubstr("63 + 2147483585 does not fit in 32"));
  EXPECT_THAT(reportsOfValue("-INT_MAX - n"), HasSubstr("work-item (2) and others"));
  EXPECT_THAT(reportsOfValue("n * (1L << 58) >> 9"), HasSubstr("work-item (32) and others"));
  EXPECT_THAT(reportsOfValue("INT_MIN / (n == 4 ? -1 : 1)"), HasSubstr("signed integer overflow"));
  EXPECT_THAT(reportsOfValue("mul24(n << 18, 3)"), HasSubstr("the factors are 8388608 and 3"));
  for (const char* sound : {"n * 0x9e3779b1u", "n / 32 * INT_MIN", "n + (INT_MAX - 63)",
                            "mad24((uint)n << 18, 3u, 0u)", "mul24(-n, n)"})
    EXPECT_EQ(reportsOfValue(sound), "") << sound;
}

TEST_F(Operations, WarnOfConversionsOutOfRange) {
  EXPECT_THAT(reportsOfValue("n * 1e9f"), HasSubstr("3000000000 does not fit in 32 signed bits"));
  EXPECT_THAT(reportsOfValue("convert_uchar2((float2)(0, n * 8)).y"),
              HasSubstr("256 does not fit"));
  for (const char* sound : {"convert_int_sat(n * 1e9f)", "(uchar)(n - 0.5f)", "n / 32 * -0x1p31f"})
    EXPECT_EQ(reportsOfValue(sound), "") << sound;
}

TEST_F(Operations, WarnOfNewNansOnly) {
  EXPECT_THAT(reportsOfValue("isnan(sqrt(5.f - n))"),
              AllOf(HasSubstr("makes a NaN"), HasSubstr("work-item (6) and others")));
  EXPECT_EQ(reportsOfValue("isnan(NAN * n)"), "");
}

TEST_F(Operations, FindCoordinatesOutsideAnImage) {
  EXPECT_THAT(reportsOfImage(CL_FLOAT, "write_imagef(image, (int2)(i, 1), 0)"),
              HasSubstr("at (8, 1) in an image of 8x4"));
  EXPECT_THAT(reportsOfImage(CL_FLOAT, "read_imagef(image, (int2)(0, -i))"), HasSubstr("(0, -1)"));
  EXPECT_THAT(reportsOfImage(CL_FLOAT, "read_imagef(image, none, (float2)(i + .5f, 0))"),
              HasSubstr("work-item (8)\n"));
  EXPECT_EQ(reportsOfImage(CL_FLOAT, "read_imagef(image, edge, (int2)i)"), "");
}

TEST_F(Operations, FindATypeOrASamplerThatDoesNotSuitAnImage) {
  EXPECT_THAT(reportsOfImage(CL_UNSIGNED_INT8, "read_imagef(image, (int2)0)"),
              HasSubstr("read_imagef on an image of unsigned integers"));
  EXPECT_THAT(reportsOfImage(CL_SIGNED_INT8, "write_imageui(image, (int2)0, 0)"),
              HasSubstr("of signed integers"));
  EXPECT_EQ(reportsOfImage(CL_UNORM_INT8, "read_imagef(image, smooth, (float2)0)"), "");
  EXPECT_THAT(reportsOfImage(CL_UNORM_INT8, "read_imagef(image, smooth, (int2)0)"),
              HasSubstr("CLK_FILTER_NEAREST"));
}

TEST_F(Operations, NameTheLoopThatDoesNotEnd) {
  EXPECT_THAT(
      reportsOfBody("if (i == 37) for (uint j = 7; j >= 0; --j)\n"
                    "for (int k = 0; k < in[9]; ++k) out[i] ^= k;"),
      AllOf(HasSubstr(":2:14: error: this loop does not end"), HasSubstr("work-item (37)")));
}

}  // namespace
}  // namespace weft::test
