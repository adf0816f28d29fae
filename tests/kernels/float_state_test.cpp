// The host's floating-point state changes no result, and is left as it was.
#include "support/float_state.h"

#include <array>
#include <bit>
#include <cfenv>
#include <cmath>

#include "support/fixture.h"
#include "support/pyramid.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

class HostFloatState : public Fixture {
 protected:
  // Runs `work` in the default state with no flag raised, rounding down, and in the hostile state.
  // The hostile state traps, so `work` does no arithmetic of its own.
  static void inEachState(const std::function<void()>& work) {
    const std::function<void()> changes[] = {[] {}, [] { std::fesetround(FE_DOWNWARD); },
                                             setHostileFloatState};
    for (const auto& change : changes) {
      processor::setFloatState({});
      change();
      const processor::FloatState before = processor::floatState();
      work();
      const processor::FloatState after = processor::floatState();
      processor::setFloatState({});
      EXPECT_TRUE(after == before);
    }
  }
};

TEST_F(HostFloatState, IsNotChangedByAKernelThatFlushesDenormals) {
  const std::string source = R"(
    kernel void k(global uint* a, global const half* tiny) {
      a[0] = as_uint(as_float(a[0]) * 0.5f);   // A denormal result.
      a[1] = as_uint(as_float(a[1]) * 0x1p30f);  // A denormal operand.
      a[2] = (as_uint(*(global float*)(a + 2)) & 0x7fffffff) == 0;
      a[3] = as_uint(vload_half(0, tiny));     // Those of half must be kept.
    })";
  const auto resultsOf = [&](const KernelHandle& kernel) {
    std::vector<cl_uint> bits = {0x800000, 1, 1, 0};
    run(kernel.get(), {1}, bits, std::vector<cl_half>{1});
    return bits;
  };
  const KernelHandle flushing = buildKernel(source, "-cl-denorms-are-zero");
  const KernelHandle keeping = buildKernel(source, "");
  inEachState([&] {
    EXPECT_THAT(resultsOf(flushing), ElementsAre(0, 0, 0, 0x33800000));
    EXPECT_THAT(resultsOf(keeping), ElementsAre(0x400000, 0x4000000, 0, 0x33800000));
  });

  const ProgramHandle object = createProgram(source);
  cl_program input = object;
  ASSERT_OK(clCompileProgram(input, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
  for (const std::string options : {"", "-cl-denorms-are-zero"}) {
    const ProgramHandle linked =
        create(clLinkProgram, context, 0, nullptr, options.c_str(), 1, &input, nullptr, nullptr);
    const ProgramHandle loaded = loadBinary(binaryOf(linked));
    ASSERT_OK(clBuildProgram(loaded, 0, nullptr, "", nullptr, nullptr));
    EXPECT_EQ(resultsOf(create(clCreateKernel, loaded, "k"))[0] == 0, !options.empty());
  }
}

using FlushedDenormals = Fixture;

TEST_F(FlushedDenormals, SpoilNoNormalResultOnTheWay) {
  const std::vector<float> given = {0x1.4p-63F, 0x1.ep-64F, 1.0749658e-30F, 1.6196881e-37F};
  std::vector<float> values = given;
  const KernelHandle kernel = buildKernel(
      "kernel void k(global float* a) { a[0] = hypot(a[0], a[1]); a[2] = fmod(a[2], a[3]); }",
      "-cl-denorms-are-zero");
  run(kernel.get(), {1}, values);
  EXPECT_FLOAT_EQ(values[0], std::hypot(given[0], given[1]));
  EXPECT_EQ(values[2], std::fmod(given[2], given[3]));
}

TEST_F(HostFloatState, DoesNotReachPrintf) {
  inEachState([&] {
    testing::internal::CaptureStdout();
    run(R"(kernel void k(float x) { printf("%.2f %.1e %.1a", x, x, x); })", {1}, 0.121F);
    run(R"(kernel void k(float x) { printf(" %.2f", x); })", {1}, 0.129F);
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "0.12 1.2e-01 0x1.fp-4 0.13");
  });
}

TEST_F(HostFloatState, DoesNotReachConstantsOrTheFunctionsThatKernelsCall) {
  inEachState([&] {
    std::vector<cl_uint> bits(5);
    run(R"(
      #pragma OPENCL EXTENSION cl_khr_fp16 : enable
      kernel void k(global uint* out, double tiny, double huge) {
        out[0] = as_ushort((half)tiny);
        out[1] = as_ushort((half)huge);
        out[2] = as_uint((float)fma(huge, huge, tiny));
        out[3] = as_uint(__builtin_expf(1.0f));
        out[4] = as_uint(1 + 0x1p-30f);
      })",
        {1}, bits, 1e-310, 1e300);
    EXPECT_THAT(bits, ElementsAre(0, 0x7c00, 0x7f800000, 0x402df854, 0x3f800000));
  });
}

TEST_F(HostFloatState, DoesNotReachAFillColour) {
  // Times 255, the first two lie within one rounding of 128.5 and 129.5.
  constexpr std::array colour = {0x1.020202p-1F, 0x1.040404p-1F, 1e-40F, 1e38F};
  constexpr std::array<size_t, 3> origin = {0, 0, 0};
  constexpr std::array<size_t, 3> region = {1, 1, 1};
  const auto filled = [&](cl_channel_order order) {
    const cl_image_format format = {order, CL_UNORM_INT8};
    const MemHandle image = create(clCreateImage2D, context, 0, &format, 1, 1, 0, nullptr);
    check(clEnqueueFillImage(queue, image, colour.data(), origin.data(), region.data(), 0, nullptr,
                             nullptr));
    std::array<cl_uchar, 4> pixel{};
    check(clEnqueueReadImage(queue, image, CL_TRUE, origin.data(), region.data(), 0, 0,
                             pixel.data(), 0, nullptr, nullptr));
    return pixel;
  };
  inEachState([&] {
    EXPECT_THAT(filled(CL_RGBA), ElementsAre(128, 130, 0, 255));
    EXPECT_THAT(filled(CL_sRGBA), ElementsAre(188, 189, 0, 255));
  });
}

TEST_F(HostFloatState, DoesNotReachASamplersLimits) {
  const MemHandle pyramid = makePyramid(*this);
  constexpr cl_sampler_properties list[] = {CL_SAMPLER_LOD_MIN_KHR, std::bit_cast<cl_uint>(1e-40F),
                                            CL_SAMPLER_LOD_MAX_KHR, std::bit_cast<cl_uint>(1.1F),
                                            0};
  inEachState([&] {
    std::vector<int> out(1);
    run(R"(kernel void k(global int* out, image2d_t in, sampler_t s) {
             *out = read_imagef(in, s, (float2)0, 3.0f).x;
           })",
        {1}, out, pyramid, SamplerHandle(create(clCreateSamplerWithProperties, context, list)));
    EXPECT_EQ(out[0], 100);
  });
}

}  // namespace
}  // namespace weft::test
