// Work-items that write to different components of one vector.
#include <fmt/format.h>

#include "support/fixture.h"

namespace weft::test {
namespace {

using testing::Each;

struct Assignment {
  const char* name;
  unsigned length;   // Of the vector.
  unsigned writers;  // For each vector.
  // Between them the writers, numbered `k`, turn each component of `*p` from 1 into 8.
  const char* statement;
};

constexpr Assignment assignments[] = {
    {"Named", 2, 2, "if (k) (*p).y = 8; else (*p).x = 8;"},
    {"Compound", 2, 2, "if (k) (*p).y += 7; else (*p).x += 7;"},
    {"Indexed", 4, 4, "(*p)[k] = 8;"},
    {"IndexedCompound", 16, 16, "(*p)[k] += 6; (*p)[k] += 1;"},
    {"Swizzled", 4, 2, "if (k) (*p).wx = 8; else (*p).yz += (T)7;"},
    {"Halves", 8, 2, "if (k) (*p).hi = 8; else (*p).lo = 8;"},
    {"EvenAndOdd", 16, 2, "if (k) (*p).odd += (T)7; else (*p).even = 8;"},
    {"Three", 3, 2, "if (k) (*p).y = 8; else (*p).xz = 8;"},
    {"ThreeIndexed", 3, 3, "(*p)[k] += 7;"},
    {"AllButOne", 4, 2, "if (k) (*p).w = 8; else { (*p).x = 8; (*p).y = 8; (*p).z = 8; }"},
    {"FromItself", 2, 2, "if (k) (*p).y = (*p).y; else (*p).x = 8; if (k) (*p).y = 8;"},
};

class ComponentStores : public Fixture, public testing::WithParamInterface<Assignment> {
 protected:
  // `home` names 16 vectors that the group has to itself.
  void check(const char* type, const char* pointer, const char* home, const char* language) {
    const Assignment& assignment = GetParam();
    const KernelHandle kernel = buildKernel(fmt::format(R"(
          #pragma OPENCL EXTENSION cl_khr_fp16 : enable
          typedef {0} T;
          typedef {0}{1} V;
          global V variable[16];
          void assign({3} V* p, uint k) {{ {5} }}
          kernel void test(global V* buffer, global int* out) {{
            local V shared[16];
            uint i = get_local_id(0);
            if (i < 16) {4}[i] = 1;
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            assign({4} + i / {2}, i % {2});
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            if (i < 16)
              for (uint k = 0; k < {1}; ++k) out[i * {1} + k] = {4}[i][k];
          }})",
                                                        type, assignment.length, assignment.writers,
                                                        pointer, home, assignment.statement),
                                            language);
    std::vector<int> out(16 * assignment.length);
    const size_t size = 16 * assignment.writers;
    run(kernel, {size, size}, createBuffer(16 * sizeof(cl_long16)), out);
    EXPECT_THAT(out, Each(8)) << pointer << " " << type << " in " << home;
  }
};

TEST_P(ComponentStores, LeaveTheOtherComponentsAlone) {
  check("int", "global", "buffer", "-cl-std=CL3.0");
  check("half", "local", "shared", "-cl-std=CL3.0");
  check("uchar", "volatile global", "variable", "-cl-std=CL3.0");
  check("double", "generic", "buffer", "-cl-std=CLC++");
}

INSTANTIATE_TEST_SUITE_P(, ComponentStores, testing::ValuesIn(assignments),
                         [](const auto& test) { return test.param.name; });

using SharedVectors = Fixture;

TEST_F(SharedVectors, CountInEachComponent) {
  std::vector<int> counts(4096);
  run(R"(
    kernel void test(global int4* v) {
      int i = get_global_id(0);
      v[i / 4][i & 3]++;
      if (i % 4 == 0) ++v[i / 4].x;
      else ++v[i / 4][i & 3];
    })",
      {counts.size()}, counts);
  EXPECT_THAT(counts, Each(2));
}

TEST_F(SharedVectors, ACopyPutsBackWhatWasOverwritten) {
  std::vector<int> values(64, 1);
  run(R"(
    kernel void test(global int2* v, int zero) {
      int i = get_global_id(0);
      int2 copy = v[i];
      v[i + zero].y = 5;
      copy.x = 1;
      v[i] = copy;
    })",
      {values.size() / 2}, values, 0);
  EXPECT_THAT(values, Each(1));
}

}  // namespace
}  // namespace weft::test
