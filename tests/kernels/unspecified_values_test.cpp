// Where OpenCL leaves a value open, a kernel still gets one, and goes on.
#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "support/fixture.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using Longs = std::vector<cl_long>;

class UnspecifiedValues : public Fixture {
 protected:
  // What `statements` leave in `*out`, for each of some work-items. Each has a 2 in `*in`.
  Longs results(const std::string& statements, const std::string& functions = "",
                const char* language = "-cl-std=CL3.0") {
    Longs out(37, -77);
    run(buildKernel(functions + R"(
          kernel void test(global long* out, global int* in) {
            out += get_global_id(0);
            in += get_global_id(0);)" +
                        statements + "}",
                    language),
        {out.size()}, out, std::vector<int>(out.size(), 2));
    return out;
  }

  template <typename T>
  static T saturated(long double x) {
    using Limits = std::numeric_limits<T>;
    return std::isnan(x) ? 0
                         : static_cast<T>(std::clamp<long double>(x, Limits::min(), Limits::max()));
  }

  // A conversion that is at once converted back.
  template <typename T, typename Real>
  void checkRoundTrips(const char* type, const char* real, const std::vector<float>& inputs) {
    std::vector<Real> values(inputs.begin(), inputs.end());
    values.insert(values.end(), {-0.0, Real(std::numeric_limits<T>::max()) + Real(0.5)});
    const std::vector<Real> before = values;
    run(fmt::format("kernel void test(global {0}* x) {{ x += get_global_id(0); *x = ({1})*x; }}",
                    real, type),
        {values.size()}, values);
    for (size_t i = 0; i < values.size(); ++i) {
      const Real expected = saturated<T>(before[i]);
      EXPECT_EQ(values[i], expected) << type << " of the " << real << " " << before[i];
      EXPECT_EQ(std::signbit(values[i]), std::signbit(expected)) << type << " of " << before[i];
    }
  }

  template <typename T>
  void checkConversions(const char* type) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const std::vector<float> inputs = {-200,      300,     -0.9F,   70000,   -70000,   0x1p31F,
                                       -0x1p32F,  0x1p32F, 0x1p63F, 0x1p64F, -0x1p70F, infinity,
                                       -infinity, NAN,     100.7F,  -1};
    std::string constants;
    for (size_t i = 0; i < inputs.size(); ++i)
      constants += fmt::format("if (i == {}) out[4] = ({})as_float({}u);", i, type,
                               std::bit_cast<uint32_t>(inputs[i]));
    Longs out(5 * inputs.size(), -77);
    run(fmt::format(R"(
          kernel void test(global long* out, global float* in) {{
            int i = get_global_id(0);
            out += 5 * i;
            out[0] = ({0})in[i];
            out[1] = ({0})(double)in[i];
            out[2] = convert_{0}(in[i]);
            out[3] = convert_{0}4((float4)(in[i], 1, 2, 3)).x;
            {1}
          }})",
                    type, constants),
        {inputs.size()}, out, inputs);
    for (size_t i = 0; i < out.size(); ++i) {
      const float x = inputs[i / 5];
      EXPECT_EQ(out[i], static_cast<cl_long>(saturated<T>(x)))
          << type << " of " << x << ", form " << i % 5;
    }
    checkRoundTrips<T, float>(type, "float", inputs);
    checkRoundTrips<T, double>(type, "double", inputs);
  }
};

TEST_F(UnspecifiedValues, ConversionsSaturate) {
  checkConversions<cl_char>("char");
  checkConversions<cl_uchar>("uchar");
  checkConversions<cl_short>("short");
  checkConversions<cl_ushort>("ushort");
  checkConversions<cl_int>("int");
  checkConversions<cl_uint>("uint");
  checkConversions<cl_long>("long");
  checkConversions<cl_ulong>("ulong");
}

TEST_F(UnspecifiedValues, ConversionsOfBoundedValuesSaturate) {
  EXPECT_THAT(results("*out = (uchar)((uchar)(*in + 253) * 1.01f);"), Each(255));
  EXPECT_THAT(results("*out = (uchar)((char)-*in * 0.5f);"), Each(0));
  EXPECT_THAT(results("*out = (char)fmin(*in * -1e9f, 5.0f);"), Each(-128));
  EXPECT_THAT(results("*out = (uchar)ceil(clamp(*in * 1e9f, 0.0f, 255.5f));"), Each(255));
  EXPECT_THAT(results("*out = (int)(float)(INT_MAX - *in);"), Each(INT32_MAX));
  EXPECT_THAT(results("*out = (int)(1.0f / (float)(*in & 1));"), Each(INT32_MAX));
}

TEST_F(UnspecifiedValues, AreStoredAndBranchedOn) {
  for (const char* value :
       {"1 / 0", "INT_MIN / -1", "((int4)(*in))[*in + 7]", "((int3)(*in))[3]", "((int3)(*in)).hi.y",
        "as_int4((int3)(*in)).w", "__builtin_clz(*in & 0)", "__builtin_abs(INT_MIN)", "unset",
        "unsetVector.z", "unsetArray[1]", "noReturn(0)"}) {
    const std::string start = fmt::format(
        "int unset, unsetArray[2]; int4 unsetVector; unsetVector.xy = *in; int x = {};", value);
    const char* function = "int noReturn(int x) { if (x) return 1; }";
    EXPECT_THAT(results(start + "*out = x;", function), Each(testing::Ne(-77))) << value;
    EXPECT_THAT(
        results(start + "if (x) *in = 5; else *out = 3; *out = 1;", function, "-cl-std=CLC++"),
        Each(1))
        << value;
  }
}

TEST_F(UnspecifiedValues, AnIndexStaysInItsVector) {
  std::vector<int> values(12);
  run("kernel void test(global int4* v, int i) { v[1][i] = 1; }", {1}, values, 6);
  EXPECT_THAT(values, ElementsAre(0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0));
}

TEST_F(UnspecifiedValues, AnyBoolButZeroIsTrue) {
  EXPECT_THAT(results("*out = *(global bool*)in;"), Each(1));
}

using TypePunning = UnspecifiedValues;

TEST_F(TypePunning, WorksAsWritten) {
  EXPECT_THAT(results(R"(
    ulong block[8], folded = 0;
    for (int k = 0; k < 8; ++k) block[k] = 0;
    ((uint*)block)[*in] = 9;
    for (int k = 0; k < 8; ++k) folded ^= block[k];
    *out = folded;)"),
              Each(9));
}

}  // namespace
}  // namespace weft::test
