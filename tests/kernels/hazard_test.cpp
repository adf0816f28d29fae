// Kernels that are easy for a vectorising compiler to get wrong, or to die of.
#include <fmt/format.h>

#include <numeric>

#include "support/fixture.h"
#include "support/guarded_memory.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using Values = std::vector<cl_uint>;

using PrivateArrays = Fixture;

TEST_F(PrivateArrays, LargeOnesCrossABarrierInTheLargestGroup) {
  const KernelHandle kernel = buildKernel(R"(
    kernel void test(global uint* out, uint step) {
      uint own[4096], id = get_global_id(0), sum = 0;
      for (uint i = 0; i < 4096; ++i) own[i] = id ^ i;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (uint i = id % 7; i < 4096; i += step) sum += own[i];
      out[id] = sum;
    })");
  const auto size =
      info<size_t>(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
  Values out(2 * size);
  run(kernel, {out.size(), size}, out, 500U);
  for (cl_uint id = 0; id < out.size(); ++id) {
    cl_uint sum = 0;
    for (cl_uint i = id % 7; i < 4096; i += 500) sum += id ^ i;
    ASSERT_EQ(out[id], sum) << id;
  }
}

TEST_F(PrivateArrays, OneOf32MiBFitsNoStack) {
  Values out(3);
  run(R"(
    kernel void test(global uint* out, uint step) {
      uint own[8 << 20], id = get_global_id(0);
      for (uint i = 0; i < 8 << 20; i += step) own[i] = i + id;
      out[id] = own[(8 << 20) - step * (id + 1)];
    })",
      {3, 1}, out, 1U << 20);
  EXPECT_THAT(out, ElementsAre(7 << 20, (6 << 20) + 1, (5 << 20) + 2));
}

TEST_F(PrivateArrays, MayBeSeenAsAnotherType) {
  Values out(37);
  run(R"(
    kernel void test(global uint* out) {
      uint id = get_global_id(0);
      union { uint words[4]; uchar bytes[16]; ulong longs[2]; } own;
      for (uint i = 0; i < 4; ++i) own.words[i] = 0;
      own.bytes[id % 16] = id;
      out[id] = own.longs[id % 16 / 8] >> 8 * (id % 8);
    })",
      {out.size()}, out);
  for (cl_uint id = 0; id < out.size(); ++id) EXPECT_EQ(out[id], id);
}

struct Access {
  const char* name;
  const char* guard;
  const char* statement;
};

class GuardPages : public Fixture, public testing::WithParamInterface<Access> {};

// The launch is far larger than the buffer, and each element is counted up once.
TEST_P(GuardPages, AreNotTouchedByWorkItemsThatFailTheBoundsCheck) {
  const KernelHandle kernel = buildKernel(fmt::format(
      "kernel void test(global int* a, int n) {{ int i = get_global_id(0); if ({}) {{ {}; }} }}",
      GetParam().guard, GetParam().statement));
  constexpr int length = 38;
  for (const auto guard : {GuardedMemory::Guard::before, GuardedMemory::Guard::after}) {
    const GuardedMemory memory(length * sizeof(int), guard);
    const MemHandle buffer =
        create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, length * sizeof(int), memory.data());
    run(kernel, {256, 64}, buffer, length);
    EXPECT_THAT(read<int>(buffer), Each(1));
  }
}

INSTANTIATE_TEST_SUITE_P(
    , GuardPages,
    testing::Values(Access{"Contiguous", "i < n", "++a[i]"},
                    Access{"Shifted", "i >= 5 && i < n + 5", "++a[i - 5]"},
                    Access{"WrappedUnsigned", "i - 5u < n", "++a[i - 5u]"},
                    Access{"Reversed", "i < n", "++a[n - 1 - i]"},
                    Access{"Strided", "2 * i < n", "++a[2 * i]; ++a[2 * i + 1]"},
                    Access{"Vectors", "2 * i < n", "((global int2*)a)[i] += 1"},
                    Access{"Scattered", "i < n", "++a[i * 7 % n + i / n * 100]"},
                    Access{"Atomic", "i < n", "atomic_inc(a + i)"},
                    Access{"UniformAndNeverReached", "i < n",
                           "a[i] = a[i] > 0 ? a[n] + a[-1] : 1"}),
    [](const auto& test) { return test.param.name; });

using AddressesInSource = Fixture;

// With system SVM, no argument tells the driver that the memory reaches past 2^31.
TEST_F(AddressesInSource, MayLeadIntoAnObjectOfAnySize) {
  constexpr size_t bytes = size_t{3} << 30;
  constexpr cl_uint start = (1U << 31) + 512;
  const GuardedMemory pages(bytes, GuardedMemory::Guard::before);
  void* memory = pages.data();
  std::vector<cl_uchar> expected(256);
  std::iota(expected.begin(), expected.end(), 0);
  std::ranges::copy(expected, static_cast<cl_uchar*>(memory) + start);
  for (const char* pointer : {"(global uchar*)ADDRESS", "(constant uchar*)ADDRESS",
                              "(global uchar*)0 + ADDRESS", "start ? (global uchar*)ADDRESS : out",
                              "(global uchar*)(ADDRESS - 8) + 8", "held.pointer"}) {
    std::vector<cl_uchar> out(256);
    run(fmt::format(R"(#define ADDRESS {}UL
                       typedef struct {{ constant uchar* pointer; }} Held;
                       kernel void k(global uchar* out, uint start, Held held) {{
                         uint i = get_global_id(0);
                         out[i] = ({})[start + i];
                       }})",
                    reinterpret_cast<uintptr_t>(memory), pointer),
        {256}, out, start, memory);
    EXPECT_EQ(out, expected) << pointer;
  }
}

using Division = Fixture;

// The results of the two bad divisions are unspecified; those of their neighbours are not.
TEST_F(Division, NeverTraps) {
  for (const char* type : {"int", "long", "int4", "char2"}) {
    SCOPED_TRACE(type);
    const std::vector<int> divisors = {7, 0, -1, 2, 0, -1, 5};
    std::vector<int> out(divisors.size());
    run(fmt::format(R"(
      kernel void test(global int* out, global const int* divisors, int zero, int minusOne) {{
        int i = get_global_id(0);
        {0} lowest = ({0})(1) << (sizeof({0}) / vec_step({0}) * 8 - 1), d = ({0})(divisors[i]);
        volatile {0} ignored = lowest / d + lowest % d + lowest / ({0})(zero) + lowest % ({0})(zero) +
                               lowest / ({0})(minusOne) + lowest % ({0})(minusOne);
        volatile uint alsoIgnored = (uint)i / (uint)zero + 1u % (uint)divisors[i];
        union {{ {0} whole; char first; }} result = {{({0})(100) / d + ({0})(100) % d}};
        out[i] = result.first;
      }})",
                    type),
        {out.size()}, out, divisors, 0, -1);
    EXPECT_THAT(out, ElementsAre(16, testing::_, -100, 50, testing::_, -100, 20));
  }
}

using CallTrees = Fixture;

// Inlining all of it would make 65,536 copies of the leaf.
TEST_F(CallTrees, ThatDoubleAtEachOf16LevelsBuild) {
  std::string source = "uint f0(uint v) { return v & 1 ? v * 3 + 1 : (v >> 1) ^ 0x9e3779b9; }\n";
  for (int level = 1; level <= 16; ++level) {
    source += fmt::format("uint f{0}(uint v) {{ return f{1}(f{1}(v)); }}\n", level, level - 1);
  }
  Values out(21);
  run(source +
          "kernel void test(global uint* out) { uint i = get_global_id(0); if (i != 3) out[i] = "
          "f16(i); }",
      {out.size()}, out);
  for (cl_uint id = 0; id < out.size(); ++id) {
    cl_uint v = id;
    for (int i = 0; i < 1 << 16; ++i) v = v & 1 ? v * 3 + 1 : (v >> 1) ^ 0x9e3779b9;
    EXPECT_EQ(out[id], id == 3 ? 0 : v) << id;
  }
}

class SmallKernels : public Fixture {
 protected:
  cl_uint resultOf(const std::string& source) {
    Values out(1);
    run(buildKernel(source, ""), {1}, out, 2U);
    return out[0];
  }
};

TEST_F(SmallKernels, MayReuseNamesOfTheCLibrary) {
  EXPECT_EQ(resultOf(R"(
    float expf(float x) { return 3 * x - 1; }
    kernel void own_name(global uint* out, uint n) { out[0] = expf(16.0f); })"),
            47U);
}

// Four work-items side by side, or one of sixteen elements, meet a fault of LLVM's with AVX-512.
TEST_F(SmallKernels, RepeatAPaddedVectorOfOneValue) {
  std::vector<int> out(size_t{16} * 5);
  run(R"(kernel void k(global int16* out, int x) {
           int4 padded = (int4)((int3)(x), 0);
           out[get_global_id(0)] = (int16)(padded, padded, padded, padded);
         })",
      {1}, out, 7);
  for (size_t i = 0; i < 16; ++i) EXPECT_EQ(out[i], i % 4 == 3 ? 0 : 7) << i;
}

TEST_F(SmallKernels, SeeBuiltInsAsFunctionsNotMacros) {
  EXPECT_EQ(resultOf(R"(
    #undef popcount
    kernel void bits(global uint* out, uint n) { out[0] = popcount(n + 5); })"),
            3U);
}

TEST_F(SmallKernels, PrintAVectorAndGetZeroBack) {
  testing::internal::CaptureStdout();
  const cl_uint result = resultOf(R"(
    kernel void status(global uint* out, uint n) { out[0] = 1 + printf("%v2hlu\n", (uint2)(1, n)); })");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "1,2\n");
  EXPECT_EQ(result, 1U);
}

TEST_F(SmallKernels, VectorsInHostMemoryNeedOnlyTheAlignmentOfAComponent) {
  std::vector<float> host(17, 1);
  const MemHandle skewed = create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 64, &host[1]);
  run("kernel void scale(global float8* a) { a[1] = a[0] * 3; }", {1}, skewed);
  EXPECT_EQ(host[16], 3);
}

}  // namespace
}  // namespace weft::test
