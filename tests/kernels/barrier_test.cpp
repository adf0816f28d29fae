// Barriers wherever control flow can put them, at awkward local sizes.
#include <fmt/format.h>

#include <numeric>
#include <span>

#include "support/fixture.h"

namespace weft::test {
namespace {

using Values = std::vector<cl_uint>;

// PASS gives each work-item the value of the next one in its group.
const std::string passing = R"(
  #define PASS(v) \
    do { \
      ring[get_local_id(0)] = v; \
      barrier(CLK_LOCAL_MEM_FENCE); \
      v = ring[(get_local_id(0) + 1) % get_local_size(0)]; \
      barrier(CLK_LOCAL_MEM_FENCE); \
    } while (0)
  __attribute__((noinline)) uint passed(local uint* ring, uint v) { PASS(v); return v; }
)";

// The host's model of one work-group.
struct Group {
  void pass() { std::ranges::rotate(values, values.begin() + 1); }
  void each(const std::function<cl_uint(cl_uint value, cl_uint id)>& next) const {
    for (cl_uint id = 0; id < values.size(); ++id) values[id] = next(values[id], id);
  }

  cl_uint id;
  std::span<cl_uint> values;
};

class Barriers : public Fixture {
 protected:
  // `body` works on v, which starts as the global id. It sees id, group, ring and n, which is 5.
  void expectSame(const std::string& body, const std::function<void(Group)>& model) {
    const KernelHandle kernel = buildKernel(passing + R"(
      kernel void test(global uint* out, local uint* ring, uint n) {
        uint v = out[get_global_id(0)], id = get_local_id(0), group = get_group_id(0);
      )" + body + "out[get_global_id(0)] = v; }");
    const auto largest =
        info<size_t>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
    for (const size_t size : {size_t{1}, size_t{5}, size_t{61}, largest}) {
      Values values(3 * size);
      std::iota(values.begin(), values.end(), 0);
      Values expected = values;
      for (cl_uint group = 0; group < 3; ++group)
        model({group, std::span(expected).subspan(group * size, size)});
      run(kernel, {values.size(), size}, values, LocalBytes{size * sizeof(cl_uint)}, 5U);
      EXPECT_EQ(values, expected) << "at local size " << size;
    }
  }
};

TEST_F(Barriers, InBothArmsOfABranch) {
  expectSame("if (group & 1) { v *= 3; PASS(v); } else { PASS(v); v += id; PASS(v); }",
             [](Group group) {
               if (group.id & 1) {
                 group.each([](cl_uint v, cl_uint) { return v * 3; });
               } else {
                 group.pass();
                 group.each(std::plus());
               }
               group.pass();
             });
}

TEST_F(Barriers, InALoopWithBreakAndContinue) {
  expectSame(R"(
    for (uint r = 0; r < n; ++r) {
      if (r == group) continue;
      PASS(v);
      if (r == 2 + group) break;
      if (id & 1) v = v * 5 + r;
    })",
             [](Group group) {
               for (cl_uint r = 0; r < 5; ++r) {
                 if (r == group.id) continue;
                 group.pass();
                 if (r == 2 + group.id) break;
                 group.each([&](cl_uint v, cl_uint id) { return id & 1 ? v * 5 + r : v; });
               }
             });
}

TEST_F(Barriers, InACalleeThatIsCalledFromSeveralPlaces) {
  expectSame("v = passed(ring, v) + id; for (uint r = 0; r < group; ++r) v = passed(ring, v);",
             [](Group group) {
               group.pass();
               group.each(std::plus());
               for (cl_uint r = 0; r < group.id; ++r) group.pass();
             });
}

TEST_F(Barriers, AfterAnEarlyReturn) {
  expectSame("if (group == 1) return; PASS(v); if (id % 3 == 0) return;", [](Group group) {
    if (group.id == 1) return;
    const Values before(group.values.begin(), group.values.end());
    group.pass();
    group.each([&](cl_uint v, cl_uint id) { return id % 3 == 0 ? before[id] : v; });
  });
}

// A compiler that copies the code after each conditional barrier would need 2^40 copies.
TEST_F(Barriers, ManyConditionalOnes) {
  constexpr cl_uint count = 40;
  std::string body;
  for (cl_uint i = 0; i < count; ++i) {
    body += fmt::format("if ((n + group) * {0} & 4) PASS(v); v += id * {0};\n", i);
  }
  expectSame(body, [](Group group) {
    for (cl_uint i = 0; i < count; ++i) {
      if ((5 + group.id) * i & 4) group.pass();
      group.each([&](cl_uint v, cl_uint id) { return v + id * i; });
    }
  });
}

// Regions would share too much code, so these get added barriers or run as coroutines.
TEST_F(Barriers, ManyConditionalOnesAmongReturnsWaitsAndConditionsThatLookDivergent) {
  constexpr cl_uint count = 40;
  const std::string wait = "while (atomic_or(out, 0) == 0xdeadbeef) {}";
  const std::string hidden = "(n + group + (uint)(sqrt((float)id) > 1000))";
  const std::string plain = "(n + group)";
  for (const auto& [start, each, base] : std::vector<std::array<std::string, 3>>{
           {"if (id > 9000 * n) return;", "", plain},
           {"", "if (id + v / 2 == 0xfffffff0) return;", plain},
           {wait, "", plain},
           {"", wait, plain},
           {"", "", hidden},
           {"v += sub_group_reduce_add(id) > 1000000;" + wait, "", hidden}}) {
    std::string body = start;
    for (cl_uint i = 0; i < count; ++i)
      body += fmt::format("{1} if ({2} * {0} & 4) PASS(v); v += id * {0};\n", i, each, base);
    expectSame(body, [](Group group) {
      for (cl_uint i = 0; i < count; ++i) {
        if ((5 + group.id) * i & 4) group.pass();
        group.each([&](cl_uint v, cl_uint id) { return v + id * i; });
      }
    });
  }
}

// Half of the group goes round the barriers, or leaves before them.
TEST_F(Barriers, ManyConditionalOnesThatSomeWorkItemsNeverReach) {
  for (const auto& [start, guard] : {std::pair("if (id >= 32) { out[id] = 7; return; }", "1"),
                                     std::pair("if (id >= 32) v = 7;", "id < 32")}) {
    std::string chain;
    for (int i = 0; i < 60; ++i)
      chain += fmt::format(R"(
          if ({} && n >> {} % 7 & 1) {{
            ring[id] = v; barrier(CLK_LOCAL_MEM_FENCE);
            v = ring[(id + 1) % 32]; barrier(CLK_LOCAL_MEM_FENCE);
          }})",
                           guard, i);
    Values out(64);
    run(fmt::format(R"(kernel void test(global uint* out, uint n) {{
          local uint ring[32];
          uint id = get_local_id(0), v = id; {} {} out[id] = v;
        }})",
                    start, chain),
        {64, 64}, out, 5U);
    for (cl_uint id = 0; id < 64; ++id) EXPECT_EQ(out[id], id < 32 ? (id + 18) % 32 : 7) << start;
  }
}

// At some length of the chain, the kernel's last block is the one that too many regions share.
TEST_F(Barriers, ManyConditionalOnesAndThenAReturnBeforeAnother) {
  std::string chain;
  for (int length = 1; length < 8; ++length) {
    chain += fmt::format("if (n >> {} & 1) barrier(CLK_LOCAL_MEM_FENCE); v = v * v % 7;", length);
    Values out(4);
    run("kernel void test(global uint* out, uint n) { uint id = get_local_id(0), v = id;" + chain +
            R"(
          if (id % 2 == 0) { out[id] = v / 8 + 1; return; }
          if (n > 8) { barrier(CLK_LOCAL_MEM_FENCE); v += out[id]; barrier(CLK_LOCAL_MEM_FENCE); }
          out[id] = v / 8 + 2;
        })",
        {4, 4}, out, 21U);
    EXPECT_THAT(out, testing::ElementsAre(1, 2, 1, 2)) << length;
  }
}

TEST_F(Barriers, SharedByLoopsOfDifferentLengths) {
  Values out(5);
  run(R"(
    kernel void uneven(global uint* out, uint n) {
      local uint ring[5];
      uint id = get_local_id(0), v = id + 1;
      for (uint r = 0; r < n + id % 4; r++) {
        if (r < n) {
          ring[id] = v;
          barrier(CLK_LOCAL_MEM_FENCE);
          v = ring[(id + 1) % 5];
          barrier(CLK_LOCAL_MEM_FENCE);
        }
        v += r;
      }
      out[id] = v;
    })",
      {5, 5}, out, 2U);
  EXPECT_THAT(out, testing::ElementsAre(4, 7, 11, 11, 3));
}

using OwnedScalars = Fixture;

// Only the owner touches `carry`, but LLVM has every work-item load it.
TEST_F(OwnedScalars, KeepWhatTheirOwnerReadBeforeABarrier) {
  for (const char* declarations :
       {"#define INSIDE local int carry;", "global int carry;\n#define INSIDE",
        "global int pair[2];\n#define carry pair[1]\n#define INSIDE"}) {
    const KernelHandle kernel = buildKernel(declarations + std::string(R"(
      kernel void k(global int* out, global const int* in, int tiles, int owner) {
        INSIDE
        int id = get_local_id(0);
        if (id == owner) carry = 0;
        for (int t = 0; t < tiles; t++) {
          int v = in[t];
          if (id == owner) v += carry;
          out[id] += t;
          if (id == owner) carry = v;
          barrier(CLK_LOCAL_MEM_FENCE);
          out[id] += v;
        }
      })"));
    for (const auto& [size, owner] : {std::pair(256, 0), {256, 100}, {256, 255}, {150, 141}}) {
      std::vector<int> out(size);
      run(kernel.get(), {size, size}, out, std::vector{7, 3, 7}, 3, owner);
      std::vector<int> expected(size, 20);
      expected[owner] = 37;
      EXPECT_EQ(out, expected) << declarations << ", owner " << owner;
    }
  }
}

}  // namespace
}  // namespace weft::test
