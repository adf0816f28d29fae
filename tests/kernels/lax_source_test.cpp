// Source and options that are not OpenCL, but that the compilers of GPUs accept.
#include <numeric>

#include "support/fixture.h"

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class LaxSource : public Fixture {
 protected:
  // `body` sets x, which starts as the global id, in groups of 64. `me` is the local id.
  static std::string sourceOf(const std::string& before, const std::string& body) {
    return before + R"(
      kernel void k(global int* a, constant int* ids) {
        int i = get_global_id(0), me = get_local_id(0), x = a[i];
        )" +
           body + R"(
        a[i] = x;
      })";
  }

  void expectAccepted(const std::string& before, const std::string& body, int (*expected)(int),
                      const std::string& options = "") {
    SCOPED_TRACE(before + body + options);
    const std::string source = sourceOf(before, body);
    const ProgramHandle program = buildProgram(source, options);
    EXPECT_THAT(buildLog(program), testing::ContainsRegex("warning: .* not portable"));
    EXPECT_THAT(buildLog(program), Not(HasSubstr("error")));
    std::vector<int> values(128);
    std::iota(values.begin(), values.end(), 0);
    const KernelHandle kernel = create(clCreateKernel, program, "k");
    run(kernel.get(), {128, 64}, values, std::vector(values));
    for (int i = 0; i < 128; ++i) ASSERT_EQ(values[i], expected(i)) << i;

    EXPECT_EQ(buildLog(buildProgram(source, options + " -w")), "");
    EXPECT_THAT(errorsOf(source, options + " -Werror"), HasSubstr("portable"));
  }

  std::string errorsOf(const std::string& source, const std::string& options = "") {
    const ProgramHandle program = createProgram(source);
    EXPECT_EQ(clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr),
              CL_BUILD_PROGRAM_FAILURE);
    return buildLog(program);
  }
};

const std::string mirror = "tile[me] = x; barrier(CLK_LOCAL_MEM_FENCE); x = tile[63 - me];";
int mirrored(int i) { return i ^ 63; }

TEST_F(LaxSource, HasHalvesWithoutThePragma) {
  const auto doubled = [](int i) { return 2 * i; };
  expectAccepted("", "short bits = 0x4000; x *= *(half*)&bits;", doubled);
  expectAccepted("", "half two = 2; x *= two;", doubled);
  expectAccepted("", "x *= (half)2;", doubled);
  expectAccepted("", "x *= 2.0h;", doubled);
  expectAccepted("half twice(half y) { return y + y; }", "x = twice(x);", doubled);
  EXPECT_THAT(errorsOf("image2d_t f();"), Not(HasSubstr("cl_khr_fp16")));
}

TEST_F(LaxSource, HasLocalVariablesInAnyScope) {
  for (const std::string options : {"", "-cl-std=CL3.0"}) {
    expectAccepted("", "if (get_local_size(0) == 64) { local int tile[64];" + mirror + "}",
                   mirrored, options);
    expectAccepted("int flip(int x, int me) { local int tile[64];" + mirror + "return x; }",
                   "x = flip(x, me);", mirrored, options);
  }
  expectAccepted("typedef local int Tile[64];", "{ Tile spare, tile;" + mirror + "}", mirrored);
  expectAccepted("", "static local int tile[64];" + mirror, mirrored);
  expectAccepted("local int tile[64];", mirror, mirrored);
  expectAccepted(
      "",
      "{ local int tile[64];" + mirror + "} { local int tile[8][8]; tile[me / 8][me % 8] = 0; }",
      mirrored);
  expectAccepted("int odd(int i) { constant int table[] = {1, 3}; return table[i]; }",
                 "x = odd(x & 1);", [](int i) { return i % 2 * 2 + 1; });
}

TEST_F(LaxSource, HasStaticVariablesWithNoAddressSpace) {
  const auto timesFive = [](int i) { return 5 * i; };
  expectAccepted("const int stride = 5;", "int row[stride]; x *= sizeof row / 4;", timesFive);
  expectAccepted("static const int table[2][2] = {{5, 5}, {5, 5}};",
                 "constant int* row = table[x & 1]; x *= row[x & 1];", timesFive);
  expectAccepted("", "static const struct { int a, b; } s = {1, 5}; x *= s.b;", timesFive);
  expectAccepted("int kept[128]; global int more[128];",
                 "kept[i] = more[i] = x; barrier(CLK_GLOBAL_MEM_FENCE); x = 4 * kept[i] + more[i];",
                 timesFive);
}

TEST_F(LaxSource, DropsAddressSpaces) {
  const auto next = [](int i) { return i + 1; };
  expectAccepted("", "*(uint*)&a[i] += 1; x = a[i];", next);
  expectAccepted("", "x = vload2(0, (int*)a + (i & ~1))[i & 1] + 1;", next);
  expectAccepted("", "atomic_inc((volatile int*)a + i); x = a[i];", next);
  expectAccepted("void bump(int* p) { ++*p; } void bumpOwn(private int* p) { bump(p); }",
                 "int y = -1, *p = &y; bumpOwn(p); bump(a + i); x = a[i] + y;", next);
  expectAccepted("", "local int cells[64]; int* tile = (int*)cells;" + mirror, mirrored);
}

TEST_F(LaxSource, DropsTheConstantAddressSpace) {
  const std::string source = sourceOf("", "x = *(const int*)ids;");
  const ProgramHandle probe = createProgram("#if __clang_major__ < 22\n#error\n#endif");
  if (clBuildProgram(probe, 0, nullptr, "", nullptr, nullptr) != CL_SUCCESS) {
    EXPECT_THAT(errorsOf(source), HasSubstr("to be portable"));
    return;
  }
  const auto next = [](int i) { return i + 1; };
  expectAccepted("", "x = ((const int*)ids)[i] + 1;", next);
  expectAccepted("const int ones[] = {1, 1}; int at(const int* p, int i) { return p[i]; }",
                 "x = at(i % 3 ? a : (const int*)ids, i) + at(ones, i & 1);", next);
}

TEST_F(LaxSource, PassesAnyPointerToAnArrayParameter) {
  for (const std::string options : {"", "-cl-std=CL2.0", "-cl-std=CL3.0"})
    expectAccepted(
        "int ends(const int row[3]); int ends(const int row[3]) { return row[0] + row[2]; }"
        "int corner(int grid[1][1]) { return grid[0][0]; }"
        "int through(int* row) { return ends(row) + corner((int (*)[1])row); }",
        "int row[3] = {x, 0, 7}; x = through(row) + corner((global int (*)[1])(a + i));",
        [](int i) { return 3 * i + 7; }, options);
}

TEST_F(LaxSource, MixesTheTypesOfArguments) {
  expectAccepted("", "x = min(x, get_local_size(0));", [](int i) { return std::min(i, 64); });
  // As in C, the signed argument becomes unsigned.
  expectAccepted("", "x = min(x - 9, 50u);",
                 [](int i) { return i < 9 ? 50 : std::min(i - 9, 50); });
  expectAccepted("int bound(uint v) { return clamp(v, 3, (char)90); }",
                 "x = max(min(bound(x), 80u), 5L);", [](int i) { return std::clamp(i, 5, 80); });
  expectAccepted("", "x = fmax(x * 0.5f, 7.0) * 2 + max((int2)0, 0).x;",
                 [](int i) { return std::max(i, 14); });
  expectAccepted("", "x = sqrt(x * x) + mul24(get_group_id(0), get_local_size(0));",
                 [](int i) { return i + i / 64 * 64; });
  expectAccepted("", "x = select(1, (uint)x, x > 4);", [](int i) { return i > 4 ? i : 1; });
  expectAccepted("__attribute__((overloadable)) int min(int v) { return v + 1; }",
                 "x = min(min(x), 9u);", [](int i) { return std::min(i + 1, 9); });
}

TEST_F(LaxSource, KeepsValidCallsBesideMixedOnes) {
  expectAccepted("", "x = fmax(x * 1.f, 9) + fmax(1, 2) + sizeof fmax(1.f, 2);",
                 [](int i) { return std::max(i, 9) + 6; });
  expectAccepted("", "x = min((ulong)x, 5ULL) + (min(1LL, -(1LL << 32)) >> 32);",
                 [](int i) { return std::min(i, 5) - 1; });
}

TEST_F(LaxSource, SelectsByANarrowerCondition) {
  expectAccepted("", "x = select(1., 2., x > 4) + select(10.f, 20., x > 4);",
                 [](int i) { return i > 4 ? 22 : 11; });
  EXPECT_THAT(errorsOf(sourceOf("", "x = select(1.f, 2.f, 1L << 32);")), HasSubstr("ambiguous"));
}

TEST_F(LaxSource, DoesNotGuessTheWidthOfAResult) {
  expectAccepted("", "x = rotate((ulong)x << 56, 8) + add_sat(0u, 0);", [](int i) { return i; });
  for (const std::string call : {"add_sat((uchar)x, 1)", "sub_sat(1, (short)x)",
                                 "rotate((uchar)x, 1)", "rotate((uint)x, get_global_id(0))"})
    EXPECT_THAT(errorsOf(sourceOf("", "x = " + call + ";")), HasSubstr("cast the arguments"))
        << call;
}

TEST_F(LaxSource, MayHaveSeveralFormsAndARareBuiltin) {
  expectAccepted("const uint cap = 100;",
                 "{ local int cells[64]; int* tile = cells; x = min(x, cap);" + mirror +
                     "} x = intel_sub_group_shuffle(x, get_sub_group_local_id());",
                 [](int i) { return std::min(i ^ 63, 100); });
}

TEST_F(LaxSource, MayHaveOptionsOfOtherVendors) {
  for (const std::string options :
       {"-cl-nv-verbose", "-fno-kernel-unroller", "-cl-nv-maxrregcount=32", "-cl-nv-opt-level 3",
        "-fno-bin-llvmir -O5", "-cl-intel-greater-than-4GB-buffer-required",
        "-mllvm -amdgpu-early-inline-all"})
    expectAccepted("", "x += ONE;", [](int i) { return i + 1; }, options + " -DONE=1");
}

TEST_F(LaxSource, StillHasItsRealErrorsReported) {
  const std::string log = errorsOf(sourceOf("const int n = 1;", "{ local int t[4]; x = absent; }"));
  EXPECT_THAT(log, HasSubstr("absent"));
  EXPECT_THAT(log, Not(HasSubstr("outermost")));
  for (const std::string body :
       {"{ local int t = 1; }", "{ local int t[]; }", "{ local int t; local int t; }",
        "global int t;", "constant int* p = a;", "local int* p = a;", "x = abs(0.5f);"})
    EXPECT_THAT(errorsOf(sourceOf("", body)), HasSubstr("error")) << body;
}

TEST_F(LaxSource, ChangesNothingForAValidProgram) {
  const std::string source = sourceOf("#ifdef __opencl_c_generic_address_space\n#error\n#endif\n",
                                      "x = min(x, 3) + pow(2.f, x);");
  EXPECT_EQ(buildLog(buildProgram(source, "-Werror")), "");
}

}  // namespace
}  // namespace weft::test
