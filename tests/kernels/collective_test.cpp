// Sub-group and work-group functions, against a model that loops over the work-items.
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "support/fixture.h"

namespace weft::test {
namespace {

constexpr int lanes = 16;
// Two full sub-groups and a short one, in each of two groups.
constexpr int groupSize = 43;
constexpr int itemCount = 2 * groupSize;

struct Item {
  explicit Item(int id)
      : id(id),
        local(id % groupSize),
        lane(local % lanes),
        firstOfGroup(id - local),
        firstOfSubGroup(id - lane),
        endOfSubGroup(std::min(firstOfSubGroup + lanes, firstOfGroup + groupSize)) {}

  int id, local, lane, firstOfGroup, firstOfSubGroup, endOfSubGroup;
};

// Every type holds these exactly, and their sums over a sub-group too.
int inputOf(int id) { return id * 37 % 7 + 1; }

// Tells the zeros apart, but not the NaNs.
bool isSame(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

struct Case {
  std::string expression;
  std::function<std::optional<double>(const Item&)> expected;  // Nothing where it is unspecified.
};

class Collectives : public Fixture {
 protected:
  // Runs all cases in one kernel, where x of type T is the input. Only `isActive` work-items do.
  void expectAll(const std::string& type, const std::vector<Case>& cases) {
    std::string body;
    for (size_t i = 0; i < cases.size(); ++i) {
      body += fmt::format("out[{} + id] = {};\n", i * itemCount, cases[i].expression);
    }
    std::vector<int> inputs(itemCount);
    std::vector<int> active(itemCount);
    for (int id = 0; id < itemCount; ++id) {
      inputs[id] = inputOf(id);
      active[id] = isActive(id);
    }
    std::vector<double> out(cases.size() * itemCount);
    run(fmt::format(R"(
      #pragma OPENCL EXTENSION cl_khr_fp16 : enable
      typedef {} T;
      kernel void test(global double* out, global int* inputs, global int* active, uint three) {{
        local T slots[3][16];
        uint id = get_global_id(0), lane = get_sub_group_local_id(), own = get_sub_group_id();
        T x = inputs[id];
        if ({}) {{ {} }}
      }})",
                    type, divergent ? "active[id]" : "true", body),
        {itemCount, groupSize}, out, inputs, active, 3U);

    for (size_t i = 0; i < cases.size(); ++i) {
      for (int id = 0; id < itemCount; ++id) {
        const auto expected = isActive(id) ? cases[i].expected(Item(id)) : 0;
        const double found = out[i * itemCount + id];
        ASSERT_TRUE(isSame(found, expected.value_or(found)))
            << type << ": " << cases[i].expression << " in work-item " << id << " is " << found
            << ", not " << *expected;
      }
    }
  }

  bool isActive(int id) const { return !divergent || id % 5 > 1; }

  std::optional<double> valueAt(const Item& item, int lane) const {
    const int id = item.firstOfSubGroup + lane;
    if (lane < 0 || id >= item.endOfSubGroup || !isActive(id)) return std::nullopt;
    return inputOf(id);
  }

  // The lanes of the item's sub-group that are active and whose input is `wanted`.
  unsigned ballot(const Item& item, const std::function<bool(int)>& wanted) const {
    unsigned bits = 0;
    for (int lane = 0; lane < lanes; ++lane) {
      if (const auto value = valueAt(item, lane)) bits |= wanted(static_cast<int>(*value)) << lane;
    }
    return bits;
  }

  struct Operator {
    std::string name;
    double identity;
    std::function<double(double total, int input)> apply;
    std::string operand = "x";
    std::optional<double> start;  // Of a total, where the identity would change it.
  };

  double fold(const Operator& op, int first, int end) const {
    std::optional<double> total;
    for (int id = first; id < end; ++id)
      if (isActive(id))
        total = op.apply(total.value_or(op.start.value_or(op.identity)), inputOf(id));
    return total.value_or(op.identity);
  }

  void addFolds(std::vector<Case>& cases, const std::string& prefix, const Operator& op) const {
    const bool whole = prefix == "work_group";
    const auto first = [=](const Item& item) {
      return whole ? item.firstOfGroup : item.firstOfSubGroup;
    };
    const auto call = [&](const char* kind) {
      return fmt::format("{}_{}_{}({})", prefix, kind, op.name, op.operand);
    };
    cases.push_back({call("reduce"), [=, this](const Item& item) {
                       return fold(op, first(item),
                                   whole ? item.firstOfGroup + groupSize : item.endOfSubGroup);
                     }});
    cases.push_back({call("scan_inclusive"),
                     [=, this](const Item& item) { return fold(op, first(item), item.id + 1); }});
    cases.push_back({call("scan_exclusive"),
                     [=, this](const Item& item) { return fold(op, first(item), item.id); }});
  }

  void addClusters(std::vector<Case>& cases, const Operator& op, int size) const {
    cases.push_back(
        {fmt::format("sub_group_clustered_reduce_{}({}, {})", op.name, op.operand, size),
         [=, this](const Item& item) {
           const int first = item.id - item.lane % size;
           return fold(op, first, std::min(first + size, item.endOfSubGroup));
         }});
  }

  bool divergent = false;

  struct Type {
    std::string name;
    double lowest, highest;
  };

  template <typename T>
  static Type integer(const char* name) {
    return {name, double(std::numeric_limits<T>::min()), double(std::numeric_limits<T>::max())};
  }
  static Type real(const char* name) { return {name, -HUGE_VAL, HUGE_VAL}; }

  // A signed minimum or maximum is taken of values on both sides of zero.
  static std::vector<Operator> arithmetic(const Type& type) {
    const int shift = type.lowest < 0 ? 4 : 0;
    const std::string shifted = fmt::format("(T)(x - {})", shift);
    return {{"add", 0, std::plus()},
            {"min", type.highest, [=](double a, int x) { return std::min<double>(a, x - shift); },
             shifted},
            {"max", type.lowest, [=](double a, int x) { return std::max<double>(a, x - shift); },
             shifted}};
  }

  static std::vector<Operator> otherOperators() {
    return {{"mul", 1, [](double a, int x) { return a * (x > 5 ? -2 : 1); }, "x > 5 ? -2 : 1"},
            {"and", -1, [](double a, int x) { return static_cast<int>(a) & (x | 4); }, "x | 4"},
            {"or", 0, [](double a, int x) { return static_cast<int>(a) | x; }},
            {"xor", 0, [](double a, int x) { return static_cast<int>(a) ^ x; }},
            {"logical_and", 1, [](double a, int x) { return a != 0 && x != 7; }, "x - 7"},
            {"logical_or", 0, [](double a, int x) { return a != 0 || x / 6 != 0; }, "x / 6 * 2"},
            {"logical_xor", 0, [](double a, int x) { return (a != 0) != (x != 2); }, "x - 2"}};
  }
};

TEST_F(Collectives, SubGroupsReduceAndScan) {
  for (const Type& type :
       {integer<int8_t>("char"), integer<uint16_t>("ushort"), integer<int32_t>("int"),
        integer<uint64_t>("ulong"), real("half"), real("float"), real("double")}) {
    std::vector<Case> cases;
    for (const Operator& op : arithmetic(type)) addFolds(cases, "sub_group", op);
    expectAll(type.name, cases);
  }
}

TEST_F(Collectives, InactiveWorkItemsAreLeftOutOfReductionsScansAndClusters) {
  divergent = true;
  std::vector<Operator> operators = arithmetic(integer<int32_t>("int"));
  std::ranges::copy(otherOperators(), std::back_inserter(operators));
  std::vector<Case> cases;
  for (int cluster = 1; const Operator& op : operators) {
    addFolds(cases, "sub_group_non_uniform", op);
    addClusters(cases, op, cluster);
    cluster = cluster == lanes ? 1 : 2 * cluster;
  }
  expectAll("int", cases);
}

TEST_F(Collectives, KeepNansAndNegativeZerosIfThereIsNothingElse) {
  const std::vector<Operator> operators = {
      {"add", 0, [](double a, int) { return a; }, "x * -(T)0", -0.0},
      {"min", HUGE_VAL, [](double a, int) { return a; }, "sqrt(-x)", NAN},
      {"max", -HUGE_VAL, [](double a, int) { return a; }, "sqrt(-x)", NAN},
      {"min", HUGE_VAL, [](double a, int x) { return x > 5 ? std::fmin(a, x) : a; },
       "x > 5 ? x : (T)NAN", NAN},
      {"max", -HUGE_VAL, [](double a, int x) { return x == 7 ? -HUGE_VAL : a; },
       "(T)(x == 7 ? -INFINITY : NAN)", NAN}};
  for (const char* type : {"half", "float", "double"}) {
    for (const bool diverges : {false, true}) {
      divergent = diverges;
      std::vector<Case> cases;
      for (const Operator& op : operators) {
        addFolds(cases, diverges ? "sub_group_non_uniform" : "sub_group", op);
        addClusters(cases, op, 4);
        if (!diverges) addFolds(cases, "work_group", op);
      }
      expectAll(type, cases);
    }
  }
}

TEST_F(Collectives, ValuesMoveBetweenLanes) {
  const auto from = [this](const std::function<int(int lane, int input)>& source) {
    return
        [=, this](const Item& item) { return valueAt(item, source(item.lane, inputOf(item.id))); };
  };
  const std::vector<Case> cases = {
      {"sub_group_non_uniform_broadcast(x, three)", from([](int, int) { return 3; })},
      {"sub_group_shuffle(x, inputs[id] * 2 + 1)", from([](int, int x) { return x * 2 + 1; })},
      {"sub_group_shuffle(x, three)", from([](int, int) { return 3; })},
      {"sub_group_shuffle_xor(x, 9)", from([](int lane, int) { return lane ^ 9; })},
      {"sub_group_shuffle_up(x, three)", from([](int lane, int) { return lane - 3; })},
      {"sub_group_shuffle_down(x, 5)", from([](int lane, int) { return lane + 5; })},
      {"sub_group_rotate(x, -three)", from([](int lane, int) { return (lane + 13) % 16; })},
      {"sub_group_clustered_rotate(x, 3, 4)",
       from([](int lane, int) { return lane / 4 * 4 + (lane + 3) % 4; })},
      {"sub_group_broadcast_first(x)",
       [this](const Item& item) {
         return valueAt(item, std::countr_zero(ballot(item, [](int) { return true; })));
       }},
  };
  for (const char* type : {"uchar", "half", "float", "long"}) {
    for (const bool diverges : {false, true}) {
      divergent = diverges;
      expectAll(type, cases);
    }
  }
}

TEST_F(Collectives, VectorsAreBroadcast) {
  expectAll("float", {{"sub_group_broadcast((float3)(0, 1, x), three).z",
                       [this](const Item& item) { return valueAt(item, 3); }},
                      {"sub_group_non_uniform_broadcast((short16)(x), 9).se",
                       [this](const Item& item) { return valueAt(item, 9); }}});
}

TEST_F(Collectives, ActiveWorkItemsVote) {
  divergent = true;
  const auto large = [this](const Item& item) { return ballot(item, [](int x) { return x > 3; }); };
  const auto present = [this](const Item& item) { return ballot(item, [](int) { return true; }); };
  const auto below = [](const Item& item) { return (1U << item.lane) - 1; };
  expectAll(
      "int",
      {
          {"sub_group_ballot(x > 3).x", large},
          {"sub_group_ballot(1).y", [](const Item&) { return 0; }},
          {"!!sub_group_elect()",
           [=](const Item& item) { return (present(item) & below(item)) == 0; }},
          {"!!sub_group_non_uniform_all(active[id])", [](const Item&) { return 1; }},
          {"!!sub_group_non_uniform_all(x > 3)",
           [=](const Item& item) { return large(item) == present(item); }},
          {"!!sub_group_non_uniform_any(x > 3)",
           [=](const Item& item) { return large(item) != 0; }},
          {"!!sub_group_non_uniform_any(!active[id])", [](const Item&) { return 0; }},
          {"!!sub_group_non_uniform_all_equal(active[id])", [](const Item&) { return 1; }},
          {"!!sub_group_non_uniform_all_equal(x)", [](const Item&) { return 0; }},
          {"!!sub_group_inverse_ballot((uint4)0x5555)",
           [](const Item& item) { return item.lane % 2 == 0; }},
          {"sub_group_ballot_bit_count((uint4)~1u)", [](const Item&) { return 15; }},
          {"sub_group_ballot_find_lsb((uint4)0xf0240)", [](const Item&) { return 6; }},
          {"sub_group_ballot_find_msb((uint4)0xf0240)", [](const Item&) { return 9; }},
          {"sub_group_ballot_exclusive_scan(sub_group_ballot(x > 3))",
           [=](const Item& item) { return std::popcount(large(item) & below(item)); }},
          {"sub_group_ballot_inclusive_scan((uint4)~0u)",
           [](const Item& item) { return item.lane + 1; }},
          {"get_sub_group_ge_mask().x", [=](const Item& item) { return 0xffff & ~below(item); }},
          {"get_sub_group_gt_mask().x",
           [=](const Item& item) { return 0xffff & ~below(item) << 1; }},
      });
}

// The cases follow each other closely, so each starts before the one before has been read.
TEST_F(Collectives, WorkGroupsReduceScanAndBroadcast) {
  for (const Type& type :
       {integer<int32_t>("int"), integer<uint64_t>("ulong"), real("half"), real("float")}) {
    std::vector<Case> cases;
    for (const Operator& op : arithmetic(type)) addFolds(cases, "work_group", op);
    for (const int source : {0, 42, 17}) {
      cases.push_back({fmt::format("work_group_broadcast(x, three - 3 + {})", source),
                       [=](const Item& item) { return inputOf(item.firstOfGroup + source); }});
    }
    cases.push_back(
        {"!!work_group_any(id == 20)", [](const Item& item) { return item.firstOfGroup == 0; }});
    cases.push_back(
        {"!!work_group_all(id != 20)", [](const Item& item) { return item.firstOfGroup != 0; }});
    expectAll(type.name, cases);
  }
}

TEST_F(Collectives, WorkGroupsMultiplyAndCombineBits) {
  std::vector<Case> cases;
  for (const Operator& op : otherOperators()) addFolds(cases, "work_group", op);
  expectAll("int", cases);
}

// The order that docs/built-ins.md gives. The last group is smaller than the others.
TEST_F(Collectives, AWorkGroupAddsInAFixedOrderAndItsMaximumPassesOverNans) {
  const KernelHandle kernel = buildKernel(R"(
    kernel void test(global const float* in, global float2* out) {
      float x = in[get_global_id(0)];
      out[get_group_id(0)] = (float2)(work_group_reduce_add(x), work_group_reduce_max(x < 1 ? x : NAN));
    })");
  for (const int size : {5, 192}) {
    std::vector<float> in(size + size / 2);
    for (size_t i = 0; i < in.size(); ++i) in[i] = 1.0F / static_cast<float>(1 + i % size);
    std::vector<float> out(4);
    run(kernel.get(), {in.size(), size}, in, out);
    for (const int group : {0, 1}) {
      std::array<float, 32> totals{};
      for (int i = 0; i < size >> group; ++i) totals[i % 32] += in[i];
      for (int half = 16; half > 0; half /= 2)
        for (int i = 0; i < half; ++i) totals[i] += totals[i + half];
      EXPECT_EQ(out[2 * group], totals[0]) << size;
      EXPECT_EQ(out[2 * group + 1], 0.5) << size;
    }
  }
}

// NaN stands for the work-items that a fold leaves out, even where the program may have none.
TEST_F(Collectives, MinimaAndMaximaHoldUnderFastMaths) {
  const KernelHandle kernel = buildKernel(R"(
    kernel void test(global float* out) {
      float x = get_global_id(0) + 1;
      out += 4 * get_global_id(0);
      out[0] = work_group_reduce_min(x);
      out[1] = work_group_scan_inclusive_max(x);
      out[2] = sub_group_reduce_max(x);
      out[3] = sub_group_scan_inclusive_min(x);
    })",
                                          "-cl-std=CL3.0 -cl-fast-relaxed-math");
  std::vector<float> expected;
  for (int id = 0; id < itemCount; ++id) {
    const Item item(id);
    for (const int value :
         {item.firstOfGroup + 1, id + 1, item.endOfSubGroup, item.firstOfSubGroup + 1})
      expected.push_back(value);
  }
  std::vector<float> out(expected.size());
  run(kernel.get(), {itemCount, groupSize}, out);
  EXPECT_EQ(out, expected);
}

TEST_F(Collectives, WorkGroupsFoldInALoopThatTheirResultEnds) {
  std::vector<cl_long> values(100, 1);
  std::vector<cl_long> expected = values;
  while (expected.back() < 1'000'000)
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
  run(R"(
    kernel void test(global long* values) {
      long x = values[get_local_id(0)];
      while (work_group_all(x < 1000000)) x = work_group_scan_inclusive_add(x);
      values[get_local_id(0)] = x;
    })",
      {100, 100}, values);
  EXPECT_EQ(values, expected);
}

TEST_F(Collectives, ABroadcastValueNeedsToBeSetOnlyAtItsSource) {
  std::vector<int> values(5 * 3 * 2);
  std::iota(values.begin(), values.end(), 100);
  run(R"(
    kernel void test(global int* values) {
      int x, i = get_global_linear_id();
      if (i == 23) x = atomic_inc(values + i);
      x = work_group_broadcast(x, 3, 1, 1);
      values[i] = x;
    })",
      {{5, 3, 2}, {5, 3, 2}}, values);
  EXPECT_THAT(values, testing::Each(123));
}

TEST_F(Collectives, ASubGroupBarrierOrdersLocalMemory) {
  expectAll("int",
            {{"(slots[own][lane] = x, sub_group_barrier(CLK_LOCAL_MEM_FENCE), x = slots[own][0], "
              "sub_group_barrier(CLK_LOCAL_MEM_FENCE), x)",
              [](const Item& item) { return inputOf(item.firstOfSubGroup); }}});
}

}  // namespace
}  // namespace weft::test
