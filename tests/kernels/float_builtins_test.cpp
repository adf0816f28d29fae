// The common, relational and geometric functions on floating-point types.
#include <numbers>

#include "kernels/expression_check.h"
#include "support/fixture.h"

namespace weft::test {
namespace {

using FloatBuiltins = Fixture;
using Result = std::optional<Number>;
using testing::ElementsAre;

// The specification leaves some functions open for values that are not finite.
Result ifFinite(Number test, Number result) {
  return std::isfinite(test) ? Result(result) : std::nullopt;
}

std::vector<Expression> commonFunctions(const NumberType& type) {
  const Number degree = std::numbers::pi_v<Number> / 180;
  const auto withScalars = [&](const char* text) {
    return fmt::format(fmt::runtime(text), type.name);
  };
  return {
      {"min(x, y)", type,
       [](Number x, Number y, Number) { return ifFinite(x + y, std::min(x, y)); }},
      {"max(x, y)", type,
       [](Number x, Number y, Number) { return ifFinite(x + y, std::max(x, y)); }},
      {withScalars("clamp(x, ({0})-2, ({0})3)"), type,
       [](Number x, Number, Number) { return std::fmin(std::fmax(x, -2), 3); }},
      {"degrees(x)", type, [=](Number x, Number, Number) { return x / degree; }, 2},
      {"radians(x)", type, [=](Number x, Number, Number) { return x * degree; }, 2},
      {"step(x, y)", type, [](Number x, Number y, Number) { return y < x ? 0 : 1; }},
      {"sign(x)", type,
       [](Number x, Number, Number) { return std::isnan(x) ? 0 : std::copysign(x != 0, x); }},
      {withScalars("mix(x, x * ({0})0.5, ({0})0.25)"), type,
       [](Number x, Number, Number) { return ifFinite(x, x * 0.875L); }, 2},
      {withScalars("smoothstep(({0})0, ({0})4, x)"), type,
       [](Number x, Number, Number) {
         const Number t = std::clamp(x / 4, 0.0L, 1.0L);
         return ifFinite(x, t * t * (3 - 2 * t));
       },
       4},
  };
}

std::vector<Expression> relationalFunctions(const NumberType& type, int width) {
  const Number smallestNormal = type.decode(uint64_t{1} << (type.precision - 1));
  const std::pair<const char*, std::function<bool(Number, Number)>> tests[] = {
      {"isequal(x, y)", std::equal_to()},
      {"isnotequal(x, y)", std::not_equal_to()},
      {"isgreater(x, y)", std::greater()},
      {"isgreaterequal(x, y)", std::greater_equal()},
      {"isless(x, y)", std::less()},
      {"islessequal(x, y)", std::less_equal()},
      {"islessgreater(x, y)", [](Number x, Number y) { return x < y || x > y; }},
      {"isordered(x, y)", [](Number x, Number y) { return !std::isunordered(x, y); }},
      {"isunordered(x, y)", [](Number x, Number y) { return std::isunordered(x, y); }},
      {"isnan(x)", [](Number x, Number) { return std::isnan(x); }},
      {"isinf(x)", [](Number x, Number) { return std::isinf(x); }},
      {"isfinite(x)", [](Number x, Number) { return std::isfinite(x); }},
      {"isnormal(x)",
       [=](Number x, Number) { return std::isfinite(x) && std::abs(x) >= smallestNormal; }},
      {"signbit(x)", [](Number x, Number) { return std::signbit(x); }},
  };
  const int truth = width == 1 ? 1 : -1;
  std::vector<Expression> list = {
      {"select(x, y, signbit(z))", type,
       [](Number x, Number y, Number z) { return std::signbit(z) ? y : x; }}};
  // For a scalar, signbit gives an int, and select takes a mask of its operands' size.
  if (width == 1 && type.bits != 32) list.clear();
  for (const auto& [text, test] : tests)
    list.push_back({text, integerType(width == 1 ? 32 : type.bits, true),
                    [truth, test](Number x, Number y, Number) { return test(x, y) * truth; }});
  return list;
}

// Each works on the vector (x, y, z), whose squares often overflow or underflow.
std::vector<Expression> geometricFunctions(const NumberType& type) {
  const auto length = [](Number x, Number y, Number z) { return std::sqrt(x * x + y * y + z * z); };
  const auto direction = [=](Number x, Number y, Number z) {
    if (std::isinf(length(x, y, z)))
      for (Number* c : {&x, &y, &z}) *c = std::copysign(std::isinf(*c), *c);
    return length(x, y, z) == 0 ? y : y / length(x, y, z);
  };
  const std::string vector = fmt::format("({}3)(x, y, z)", type.name);
  return {
      {fmt::format("length({})", vector), type, length, 1.75},
      {fmt::format("distance(({0}2)(x, y), ({0}2)(y, z))", type.name), type,
       [=](Number x, Number y, Number z) { return length(x - y, y - z, 0); }, 4},
      {fmt::format("normalize({}).y", vector), type, direction, 4},
      {"normalize(y)", type, [=](Number, Number y, Number) { return direction(0, y, 0); }},
  };
}

TEST_F(FloatBuiltins, CommonFunctionsAgreeWithTheHost) {
  for (const NumberType& type : floatTypes())
    for (const int width : {1, 3}) checkExpressions(*this, type, width, commonFunctions(type));
}

TEST_F(FloatBuiltins, TruthIsOneForScalarsAndAllOnesInVectors) {
  for (const NumberType& type : floatTypes())
    for (const int width : {1, 4})
      checkExpressions(*this, type, width, relationalFunctions(type, width));
}

TEST_F(FloatBuiltins, LengthsAndDirectionsHoldOverTheWholeRange) {
  for (const NumberType& type : floatTypes())
    checkExpressions(*this, type, 1, geometricFunctions(type));
}

TEST_F(FloatBuiltins, ProductsAndQuickFormsAgreeOnOrdinaryVectors) {
  const char* source = R"(kernel void geometry(global float4* out, float4 a, float4 b) {
        out[0] = cross(a, b);
        out[1] = (float4)(dot(a, b), length(a), fast_length(a), distance(a + b, b));
        out[2] = normalize(a);
        out[3] = fast_normalize(a);
        out[4] = normalize(a * 0) + fast_normalize(b * 0);
      })";
  const std::vector<float> expected = {2,  -1, 0,  0,  43, 5,  5, 5, .2, .4,
                                       .4, .8, .2, .4, .4, .8, 0, 0, 0,  0};
  for (const char* options : {"", "-cl-fast-relaxed-math"}) {
    std::vector<float> out(expected.size(), -1);
    run(buildKernel(source, options).get(), {1}, out, cl_float4{{1, 2, 2, 4}},
        cl_float4{{1, 2, 3, 8}});
    EXPECT_THAT(out, testing::Pointwise(testing::FloatNear(1e-3), expected)) << options;
  }
}

TEST_F(FloatBuiltins, BoundsHoldWhenNansAreRuledOut) {
  std::vector<float> out(6);
  run(buildKernel(R"(kernel void bound(global float2* out, float2 x, float low, float high) {
        out[0] = fmin(x, high);
        out[1] = fmax(x, low);
        out[2] = clamp(x, low, high);
      })",
                  "-cl-fast-relaxed-math")
          .get(),
      {1}, out, cl_float2{{-3, 7}}, 1.0F, 2.0F);
  EXPECT_THAT(out, ElementsAre(-3, 2, 1, 7, 1, 2));
}

TEST_F(FloatBuiltins, AnyAndAllReadTopBits) {
  std::vector<int> out(6);
  run(R"(kernel void masks(global int* out, int one) {
        char16 v = (char16)(one);
        v.sd = -one;
        vstore3((int3)(any(v), all(v), any(v.lo)), 0, out);
        vstore3((int3)(all((long3)(-one)), any(one), all((short3)(-one, -one, one))), 1, out);
      })",
      {1}, out, 1);
  EXPECT_THAT(out, ElementsAre(1, 0, 0, 1, 0, 0));
}

}  // namespace
}  // namespace weft::test
