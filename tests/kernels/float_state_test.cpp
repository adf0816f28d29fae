// The host's floating-point state changes no result, and is left as it was.
#include "support/float_state.h"

#include <array>
#include <bit>
#include <cfenv>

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
