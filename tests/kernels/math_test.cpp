// Holds the maths built-ins to their error bounds and their special values.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <random>

#include "math_reference.h"
#include "support/fixture.h"

namespace weft::test {
namespace {

using Real = long double;

constexpr size_t usualRandomCount = 3000;

// The errors in docs/maths.md are measured with many more.
size_t randomCount() {
  const char* wanted = std::getenv("WEFT_TEST_MATH_INPUTS");
  return wanted ? std::stoul(wanted) : usualRandomCount;
}

template <typename T>
struct Format {
  static constexpr bool isHalf = sizeof(T) == 2;
  static constexpr int digits = isHalf ? 11 : std::numeric_limits<T>::digits;
  static constexpr int maxExponent = isHalf ? 16 : std::numeric_limits<T>::max_exponent;
  static constexpr int minExponent = 2 - maxExponent;
  static constexpr int lowestExponent = minExponent - digits + 1;
  static constexpr const char* name = std::array{"half", "float", "double"}[sizeof(T) / 4];

  static Real ulpOf(Real x) {
    return ldexpl(1, std::clamp(ilogbl(x), minExponent, maxExponent - 1) - digits + 1);
  }

  // An infinity counts as the number after the largest.
  static Real errorOf(Real result, Real truth) {
    if (std::isnan(result) || std::isnan(truth))
      return std::isnan(result) && std::isnan(truth) ? 0 : INFINITY;
    if (truth == 0 || std::isinf(truth))
      return result == truth && std::signbit(result) == std::signbit(truth) ? 0 : INFINITY;
    const Real limit = ldexpl(1, maxExponent);
    return fabsl(std::clamp(result, -limit, limit) - std::clamp(truth, -limit, limit)) /
           ulpOf(truth);
  }
};

template <typename T>
struct Inputs {
  std::vector<T> x, y, z;
  std::vector<int> n;

  void add(Real first, Real second, Real third) {
    x.push_back(static_cast<T>(first));
    y.push_back(static_cast<T>(second));
    z.push_back(static_cast<T>(third));
    n.push_back(std::isnan(second) ? 7
                                   : static_cast<int>(std::clamp<Real>(second, INT_MIN, INT_MAX)));
  }

  MathArguments operator[](size_t i) const { return {x[i], y[i], z[i], n[i]}; }
};

// Every pair of the values at which some function changes its method or its kind of result.
template <typename T>
void addEdges(Inputs<T>& inputs) {
  using F = Format<T>;
  const Real largest = ldexpl(1 - ldexpl(1, -F::digits), F::maxExponent);
  std::vector<Real> edges = {0, 0.5, 1, 1.5, M_PI / 2, 2, 2.5, 3, INFINITY};
  edges.insert(edges.end(), {1 - F::ulpOf(0.5), 1 + F::ulpOf(1), ldexpl(1, F::digits) - 1});
  edges.insert(edges.end(), {F::ulpOf(0), 48 * F::ulpOf(0), ldexpl(1, F::minExponent), largest});
  edges.insert(edges.end(), {logl(largest), acoshl(largest), sqrtl(largest)});
  edges.insert(edges.end(), {F::maxExponent, F::lowestExponent});
  // Where tgamma is about to overflow, and where it is denormal.
  edges.insert(edges.end(), {35.04, 171.62, 37.0001, 175.003});
  // As a float, a denormal with hardly a bit left.
  edges.push_back(3.3e-45);
  for (size_t i = edges.size(); i-- > 0;) edges.push_back(-edges[i]);
  edges.push_back(NAN);
  for (const Real x : edges)
    for (const Real y : edges) inputs.add(x, y, edges[inputs.x.size() * 5 % (edges.size() - 1)]);
}

template <typename T>
void addRandom(Inputs<T>& inputs, size_t count = randomCount()) {
  using F = Format<T>;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must be repeatable.
  std::mt19937_64 random(F::digits);
  const auto between = [&](Real low, Real high) {
    return std::uniform_real_distribution<Real>(low, high)(random);
  };
  const auto ofSize = [&](int low, int high) {
    return exp2l(between(low, high)) * (random() % 4 ? 1 : -1);
  };
  const auto number = [&]() -> Real {
    switch (random() % 6) {
      case 0: return ofSize(F::lowestExponent, F::maxExponent);
      case 1: return ofSize(-F::digits, 32);
      case 2: return 1 + ofSize(-F::digits, 0);
      case 3: return roundl(ofSize(0, 32)) * M_PI / 2;
      case 4: return between(-1, 1) * ofSize(0, 11);
      default: return between(-2, 2);
    }
  };
  for (size_t i = count; i-- > 0;) {
    const Real x = static_cast<T>(number());
    // Some powers span the whole range, and some sums cancel their product.
    const Real y = i % 3 ? number() : between(F::lowestExponent, F::maxExponent) / log2l(fabsl(x));
    inputs.add(x, y, i % 4 ? number() : -x * y);
  }
}

class Math : public Fixture {
 protected:
  template <typename T>
  std::vector<T> evaluate(const std::string& expression, const Inputs<T>& inputs,
                          const std::string& options = "") {
    const std::string source = fmt::format(R"(
      #pragma OPENCL EXTENSION cl_khr_fp16 : enable
      typedef {} T;
      kernel void f(global T* out, global T* xs, global T* ys, global T* zs, global int* ns) {{
        size_t id = get_global_id(0);
        T x = xs[id], y = ys[id], z = zs[id], other;
        int n = ns[id], i;
        out[id] = ({});
      }})",
                                           Format<T>::name, expression);
    std::vector<T> results(inputs.x.size());
    run(buildKernel(source, "-w " + options).get(), {results.size()}, results, inputs.x, inputs.y,
        inputs.z, inputs.n);
    return results;
  }

  // Each input fills a register of any width with copies of itself, and then takes turns with each
  // of the extremes.
  template <typename T>
  void checkIndependenceOfNeighbours() {
    using F = Format<T>;
    constexpr size_t copies = 16;
    const Real extremes[] = {0, 1, F::ulpOf(0), -180.5, 1e6, 1e20, -1e300, INFINITY, NAN};
    Inputs<T> values;
    addRandom(values, 300);
    for (int i = 0; i < 300; i++) values.add(exp2l(15 + i / 8.1L), 1.5, 1);
    Inputs<T> inputs;
    for (size_t i = 0; i < values.x.size(); i++) {
      const auto [x, y, z, n] = values[i];
      for (size_t copy = 0; copy < copies; copy++) inputs.add(x, y, z);
      for (const Real extreme : extremes) {
        for (size_t pair = 0; pair < copies / 2; pair++) {
          inputs.add(x, y, z);
          inputs.add(extreme, pair % 2 ? y : extreme, z);
        }
      }
    }

    const size_t stride = inputs.x.size() / values.x.size();
    const auto bitsOf = [](T x) { return std::bit_cast<std::array<std::byte, sizeof x>>(x); };
    const auto check = [&](const std::string& expression) {
      const std::vector<T> results = evaluate(expression, inputs);
      for (size_t i = 0; i < results.size(); i += 2)
        if (bitsOf(results[i]) != bitsOf(results[i - i % stride]))
          FAIL() << fmt::format("{} of {} changes beside {}", expression, inputs[i].x,
                                inputs[i + 1].x);
    };
    for (const MathFunction& function : mathFunctions()) check(function.expression);
    check("lgamma(x)");
    if constexpr (std::is_same_v<T, float>)
      for (const char* name : {"sin", "cos", "tan", "exp", "log", "rsqrt", "recip"})
        check(fmt::format("native_{}(x)", name));
  }

  // The worst error of each function is also a property in the report of --gtest_output.
  template <typename T>
  void checkEveryFunction() {
    Inputs<T> inputs;
    addEdges(inputs);
    addRandom(inputs);
    for (const MathFunction& function : mathFunctions()) {
      const std::vector<T> results = evaluate(function.expression, inputs);
      Real worst = 0;
      size_t where = 0;
      for (size_t i = 0; i < results.size(); i++) {
        const Real truth = function.reference(inputs[i]);
        Real error = Format<T>::errorOf(results[i], truth);
        // At zero and infinity, a result that the type can hold is prescribed.
        const Real x = inputs.x[i];
        if ((x == 0 || std::isinf(x)) && static_cast<T>(truth) == truth && error > 0)
          error = INFINITY;
        if (error > worst) std::tie(worst, where) = std::pair(error, i);
      }
      RecordProperty(function.expression, fmt::format("{:.2f}", worst));
      const auto [x, y, z, n] = inputs[where];
      EXPECT_LE(worst, Format<T>::isHalf ? function.halfBound : function.bound)
          << fmt::format("{} is {} for x = {}, y = {}, z = {}, n = {}", function.expression,
                         Real{results[where]}, x, y, z, n);
    }
  }

  template <typename T>
  void checkFusedMultiplyAdd() {
    // Products that lie halfway between two numbers, so that the tiniest addend decides.
    using F = Format<T>;
    Inputs<T> inputs;
    for (int odd = 1; odd < 64; odd += 2)
      for (const int sign : {-1, 1})
        inputs.add(1.5, 1 + odd * F::ulpOf(1), ldexpl(sign, F::lowestExponent));
    const std::vector<T> results = evaluate("fma(x, y, z)", inputs);
    for (size_t i = 0; i < results.size(); i++) {
      const auto [x, y, z, n] = inputs[i];
      EXPECT_EQ(Real{results[i]}, x * y + copysignl(F::ulpOf(1) / 2, z)) << F::name << ' ' << i;
    }
  }

  template <typename T>
  void checkLastBits() {
    using F = Format<T>;
    const Real tiny = ldexpl(1, F::lowestExponent);
    const auto expect = [&](const char* expression,
                            std::initializer_list<std::array<Real, 3>> rows) {
      Inputs<T> inputs;
      for (const auto& [x, y, truth] : rows) inputs.add(x, y, truth);
      const std::vector<T> results = evaluate(expression, inputs);
      for (size_t i = 0; i < results.size(); i++)
        EXPECT_EQ(F::errorOf(results[i], inputs.z[i]), 0)
            << F::name << ' ' << expression << ' ' << i;
    };
    expect("nextafter(x, y)", {{1, 2, 1 + F::ulpOf(1)},
                               {-1, 0, F::ulpOf(0.5) - 1},
                               {-0.0, 1, tiny},
                               {0, -1, -tiny},
                               {-tiny, 1, -0.0},
                               {0, -0.0, -0.0},
                               {1, NAN, NAN},
                               {INFINITY, 0, ldexpl(1 - F::ulpOf(0.5), F::maxExponent)}});
    expect("fract(x, &other)", {{2.25, 0, 0.25},
                                {-2.25, 0, 0.75},
                                {-tiny, 0, 1 - F::ulpOf(0.5)},
                                {-0.0, 0, -0.0},
                                {-3, 0, 0},
                                {-INFINITY, 0, -0.0},
                                {NAN, 0, NAN}});
    expect("pow(x, y)", {{2, 10, 1024}, {-2, 3, -8}, {4, 0.5, 2}, {NAN, 0, 1}, {1, NAN, 1}});
    expect("pow(x, (T)2)", {{10, 0, 100}, {-7, 0, 49}});
    expect("pow(x, (T)0.5)", {{9, 0, 3}, {-0.0, 0, 0}, {-INFINITY, 0, INFINITY}, {-1, 0, NAN}});
    expect("cbrt(x)", {{27, 0, 3}, {-1000, 0, -10}, {1, 0, 1}});
    // Programs get pi in these ways.
    const Real pi = static_cast<T>(std::numbers::pi_v<Real>);
    expect("4 * atan(x)", {{1, 0, pi}});
    expect("acos(x)", {{-1, 0, pi}});
    expect("sinpi(x)", {{0.5, 0, 1}, {1.5, 0, -1}, {3, 0, 0}, {-3, 0, -0.0}});
  }

  // `bound` gives the largest distance from `truth` that is allowed at x.
  void checkRange(const std::string& expression, const std::string& options, Real low, Real high,
                  Real (*truth)(Real), Real (*bound)(Real x, Real ulp)) {
    Inputs<float> inputs;
    for (size_t i = 0; i <= usualRandomCount; i++)
      inputs.add(std::lerp(low, high, static_cast<Real>(i) / usualRandomCount), 3, 0);
    const std::vector<float> results = evaluate(expression, inputs, options);
    for (size_t i = 0; i < results.size(); i++) {
      const Real x = inputs.x[i];
      ASSERT_LE(fabsl(results[i] - truth(x)), bound(x, Format<float>::ulpOf(truth(x))))
          << expression << " at " << x;
    }
  }
};

TEST_F(Math, HalfFunctionsHoldTheirBounds) { checkEveryFunction<_Float16>(); }
TEST_F(Math, FloatFunctionsHoldTheirBounds) { checkEveryFunction<float>(); }
TEST_F(Math, DoubleFunctionsHoldTheirBounds) { checkEveryFunction<double>(); }

TEST_F(Math, HalfFunctionsIgnoreTheirNeighbours) { checkIndependenceOfNeighbours<_Float16>(); }
TEST_F(Math, FloatFunctionsIgnoreTheirNeighbours) { checkIndependenceOfNeighbours<float>(); }
TEST_F(Math, DoubleFunctionsIgnoreTheirNeighbours) { checkIndependenceOfNeighbours<double>(); }

TEST_F(Math, FmaRoundsOnce) {
  checkFusedMultiplyAdd<_Float16>();
  checkFusedMultiplyAdd<float>();
  checkFusedMultiplyAdd<double>();
}

TEST_F(Math, LastBitsAreRight) {
  checkLastBits<_Float16>();
  checkLastBits<float>();
  checkLastBits<double>();
}

TEST_F(Math, NanIsQuietAndKeepsItsCode) {
  std::vector<uint64_t> bits(3);
  run(R"(
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void f(global ulong* out) {
      out[0] = as_ushort(nan((ushort)5));
      out[1] = as_uint(nan(5u));
      out[2] = as_ulong(nan(5ul));
    })",
      {1}, bits);
  EXPECT_THAT(bits, testing::ElementsAre(0x7e05, 0x7fc00005, 0x7ff8000000000005));
}

TEST_F(Math, FastFormsHoldTheRelaxedBounds) {
  const auto growing = [](Real x, Real ulp) { return (3 + floorl(fabsl(2 * x))) * ulp; };
  const auto absolute = [](Real, Real) { return 0x1p-20L; };
  const auto loose = [](Real, Real ulp) { return 256 * ulp; };
  const auto cube = [](Real x) { return x * x * x; };
  const auto powerOfTen = [](Real x) { return powl(10, x); };
  const std::string relaxed = "-cl-fast-relaxed-math";

  checkRange("exp(x)", relaxed, -87, 88.7, expl, growing);
  checkRange("exp(x)", relaxed, -0.5, 0.5, expl, growing);
  checkRange("exp2(x)", relaxed, -126, 127.99, exp2l, growing);
  checkRange("exp10(x)", relaxed, -37, 38.5, powerOfTen, loose);
  checkRange("sin(x)", relaxed, -7, 7, sinl, absolute);
  checkRange("cos(x)", relaxed, -7, 7, cosl, absolute);
  checkRange("sincos(x, &other), other", relaxed, -7, 7, cosl, absolute);
  checkRange("pow(x, y)", relaxed, -1000, 999, cube, loose);
  checkRange("pown(x, n)", relaxed, -1000, 999, cube, loose);
  checkRange("half_powr(x, y)", "", 0, 1000, cube, loose);
  checkRange("half_sin(x)", "", -65536, 65536, sinl, loose);
  checkRange(
      "native_rsqrt(x)", "", 0.01, 9, [](Real x) { return 1 / sqrtl(x); },
      [](Real, Real ulp) { return 6 * ulp; });
}

TEST_F(Math, RelaxedDivisionHoldsItsBound) {
  Inputs<float> inputs;
  // A reciprocal estimate with one Newton step can be 3 ulp out here.
  for (int i = 0; i < 1024; i++) inputs.add(0x1.09ce42p0, 0x1.0b2ffap0 + i * 0x1p-23, 0);
  const std::vector<float> results = evaluate("x / y", inputs, "-cl-fast-relaxed-math");
  for (size_t i = 0; i < results.size(); i++)
    ASSERT_LE(Format<float>::errorOf(results[i], inputs[i].x / inputs[i].y), 2.5) << i;
}

TEST_F(Math, FastFormsKeepTheirLimits) {
  Inputs<float> inputs;
  for (const Real x : {-INFINITY, 0.0F, INFINITY, NAN}) inputs.add(x, 0, 0);
  using testing::ElementsAre, testing::IsNan;
  EXPECT_THAT(evaluate("native_exp(x)", inputs), ElementsAre(0, 1, INFINITY, IsNan()));
  EXPECT_THAT(evaluate("native_rsqrt(x)", inputs), ElementsAre(IsNan(), INFINITY, 0, IsNan()));
  EXPECT_THAT(evaluate("native_cos(x)", inputs), ElementsAre(IsNan(), 1, IsNan(), IsNan()));
}

// Each element of a vector has the bits of the scalar, whichever path its neighbours take.
TEST_F(Math, VectorsAgreeWithScalars) {
  Inputs<float> inputs;
  addEdges(inputs);
  addRandom(inputs);
  const auto expectSame = [](const std::vector<float>& elements, const std::vector<float>& scalars,
                             const std::string& what) {
    for (size_t i = 0; i < elements.size(); i++)
      ASSERT_EQ(Format<float>::errorOf(elements[i], scalars[i]), 0) << what << ' ' << i;
  };
  for (const std::string call :
       {"sin(x)", "tgamma(x)", "rsqrt(x)", "pow(x, x - 1)", "fmod(x, 3)"}) {
    const std::vector<float> scalars = evaluate(call, inputs);
    // Components that are taken apart are split across work-items.
    const std::string ofThree = "({float3 v = (float3)(y, z, x), x = v; " + call + ".z;})";
    expectSame(evaluate(ofThree, inputs), scalars, ofThree);
    // Wide vectors in an element-wise kernel stay whole.
    std::vector<float> whole(scalars.size() / 16 * 16);
    run("kernel void f(global float16* out, global float16* in) {"
        "  float16 x = in[get_global_id(0)];"
        "  out[get_global_id(0)] = " +
            call + "; }",
        {whole.size() / 16}, whole, inputs.x);
    expectSame(whole, scalars, call);
  }
}

}  // namespace
}  // namespace weft::test
