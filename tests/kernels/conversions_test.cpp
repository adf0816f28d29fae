// Explicit conversions between all types, in every rounding mode, with and without saturation.
#include "kernels/expression_check.h"
#include "support/fixture.h"

namespace weft::test {
namespace {

using Conversions = Fixture;

void addConversions(std::vector<Expression>& list, const NumberType& from, const NumberType& to,
                    int width, const std::string& suffix, Rounding mode) {
  const std::string name = "convert_" + to.name + widthSuffix(width);
  if (to.isFloat()) {
    list.push_back(
        {name + suffix + "(x)", to, [=](Number x, Number, Number) { return to.round(x, mode); }});
    return;
  }
  list.push_back({name + "_sat" + suffix + "(x)", to, [=](Number x, Number, Number) {
                    return std::isnan(x) ? 0 : std::clamp(mode(x), to.lowest(), to.highest());
                  }});
  list.push_back(
      {name + suffix + "(x)", to, [=](Number x, Number, Number) -> std::optional<Number> {
         if (!from.isFloat()) return to.decode(to.encode(x));
         if (mode(x) >= to.lowest() && mode(x) <= to.highest()) return mode(x);
         return std::nullopt;
       }});
}

TEST_F(Conversions, RoundAndSaturateScalars) {
  for (const NumberType& from : allTypes()) {
    std::vector<Expression> list;
    for (const NumberType& to : allTypes()) {
      addConversions(
          list, from, to, 1, "",
          to.isFloat() ? static_cast<Rounding>(std::rint) : static_cast<Rounding>(std::trunc));
      addConversions(list, from, to, 1, "_rtp", std::ceil);
      if (!from.isFloat() && !to.isFloat()) continue;
      addConversions(list, from, to, 1, "_rte", std::rint);
      addConversions(list, from, to, 1, "_rtz", std::trunc);
      addConversions(list, from, to, 1, "_rtn", std::floor);
    }
    checkExpressions(*this, from, 1, list);
  }
}

TEST_F(Conversions, TreatVectorsByComponent) {
  const std::pair<NumberType, int> sources[] = {
      {floatTypes()[1], 4}, {floatTypes()[2], 3}, {integerType(32, true), 16}};
  for (const auto& [from, width] : sources) {
    std::vector<Expression> list;
    for (const NumberType& to : {integerType(8, false), integerType(64, true), floatTypes()[0]})
      addConversions(list, from, to, width, "_rtn", std::floor);
    checkExpressions(*this, from, width, list);
  }
}

TEST_F(Conversions, StoreAndLoadHalves) {
  const double justOverHalfway = 1 + 0x1p-11 + 0x1p-40;
  std::vector<cl_ushort> halves(20, 7);
  std::vector<float> loaded(7);
  run(R"(kernel void halves(global half* h, global float* out, double x) {
        vstore_half(x, 0, h);
        vstore_half_rtz(x, 1, h);
        vstore_half2_rtp((float2)(1e-10f, -1e10f), 1, h);
        vstore_half3_rtn((double3)(x, -x, 1e10), 0, h + 5);
        vstorea_half3((float3)(1, 2, 3), 3, h);
        vstore3(vloada_half3(3, h), 0, out);
        vstore3(vload_half3(4, h), 1, out);
        out[6] = vload_half(2, h);
      })",
      {1}, halves, loaded, justOverHalfway);
  EXPECT_THAT(halves,
              testing::ElementsAre(0x3c01, 0x3c00, 0x0001, 0xfbff, 7, 0x3c00, 0xbc01, 0x7bff, 7, 7,
                                   7, 7, 0x3c00, 0x4000, 0x4200, 7, 7, 7, 7, 7));
  EXPECT_THAT(loaded, testing::ElementsAre(1, 2, 3, 1, 2, 3, 0x1p-24));
}

}  // namespace
}  // namespace weft::test
