// Options, source text, diagnostics and kernel descriptions, without running a kernel.
#include "compiler/frontend/frontend.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "compiler/features.h"
#include "compiler/frontend/options.h"
#include "compiler/frontend/source_text.h"
#include "support/error.h"

namespace weft {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

CompileOptions parse(std::string_view text) {
  return parseCompileOptions(text, CL_INVALID_BUILD_OPTIONS);
}

std::string refusalOf(std::string_view options) {
  try {
    parse(options);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

std::vector<KernelInfo> kernelsOf(const std::string& source, const std::string& options = "") {
  const BuildResult result = buildSource({source, options});
  if (!result.log.empty()) throw std::runtime_error(result.log);
  return result.binary->code.kernels;
}

std::string errorsOf(const std::string& source, const std::string& options = "") {
  const BuildResult result = buildSource({source, options});
  return result.binary ? "built" : result.log;
}

TEST(Options, MacrosKeepTheirMeaningHoweverTheyAreQuoted) {
  const std::pair<const char*, const char*> cases[] = {{"-DA", "A 1"},
                                                       {" \t-D\n A=2\r\n", "A 2"},
                                                       {"-DA=", "A "},
                                                       {"-D F(x)=#x", "F(x) #x"},
                                                       {R"(-D A="1 + 2")", "A 1 + 2"},
                                                       {R"("-DA=1 + 2")", "A 1 + 2"},
                                                       {"-D 'A=1 + 2'", "A 1 + 2"},
                                                       {"-DA='1 + 2'", "A 1 + 2"},
                                                       {R"(-DA=\"a b\n\")", R"(A "a b\n")"},
                                                       {R"(-DA="\"a b\"")", R"(A "a b")"},
                                                       {"-DA=' '", "A ' '"},
                                                       {R"(-DA='\n')", R"(A '\n')"},
                                                       {R"(-DA='"')", R"(A '"')"},
                                                       {"-DA=\"1\n2\"", "A 1"},
                                                       {"-w \\\n -DA=a==b", "A a==b"}};
  for (const auto& [options, definition] : cases)
    EXPECT_THAT(parse(options).macros, HasSubstr("#define "s + definition + "\n")) << options;
}

TEST(Options, FromWindowsHaveBackslashesInFoldersAlone) {
  const auto portable = [](const char* text) { return withSlashesInFolders(text, -1); };
  EXPECT_EQ(portable(R"(-I .\a\ -DX -I"C:\b c\"  "-I\\d\e f" -I 'g\ h\' )"),
            R"(-I ./a/ -DX -I"C:/b c/"  "-I//d/e f" -I 'g/ h/' )");
  const char* const macros = R"(-DA="x -I \\n" -DB='\n' -DC=\"-I\t\")";
  EXPECT_EQ(portable(macros), macros);
}

TEST(Options, FoldersMayHaveSpacesAndAccents) {
  EXPECT_THAT(parse(R"(-I"a b"  -I "c d" -I 'e f' -Ig\ h -I /o'brien/é)").includeFolders,
              ElementsAre("a b", "c d", "e f", "g h", "/o'brien/é"));
}

TEST(Options, BadOnesAreNamed) {
  EXPECT_THAT(refusalOf("-cl-mad-enable -fast"), HasSubstr("\"-fast\""));
  EXPECT_THAT(refusalOf("-cl-std=CL1.3"), HasSubstr("CL1.3"));
  EXPECT_THAT(refusalOf("-w -D"), HasSubstr("-D, which needs a value"));
  EXPECT_THAT(refusalOf("-D 1=2"), HasSubstr("name of a macro"));
  EXPECT_THAT(refusalOf("-I \"a"), HasSubstr("never closed"));
  EXPECT_THAT(refusalOf("-create-library"), HasSubstr("not a compiler option"));
}

TEST(Options, EveryStandardOneBuildsCleanly) {
  for (const char* options :
       {"-cl-single-precision-constant -cl-denorms-are-zero -cl-fp32-correctly-rounded-divide-sqrt",
        "-cl-opt-disable -cl-strict-aliasing -cl-uniform-work-group-size -cl-no-subgroup-ifp -g",
        "-cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only",
        "-cl-fast-relaxed-math -cl-kernel-arg-info -Werror -Wall"})
    EXPECT_EQ(kernelsOf("kernel void k(global float* a) { *a /= 3; }", options).size(), 1);
}

TEST(Options, ClangsHeaderAddsNoFeatureOfItsOwn) {
  kernelsOf("#ifdef __opencl_c_ext_image_raw10_raw12\n#error\n#endif", "-cl-std=CL3.0");
}

TEST(Options, MacrosCannotBreakThePreludeAndOverruleIt) {
  kernelsOf("_Static_assert(CHAR_BIT == 9 && flags == 2, \"\");", "-DCHAR_BIT=9 -Dflags=2 -Dst=3");
}

TEST(SourceText, IsTheSameHoweverItWasSaved) {
  EXPECT_EQ(decodeSource("\xEF\xBB\xBFx\n\xEF\xBB\xBFy\0"s), "x\ny");
  EXPECT_EQ(decodeSource("\xFF\xFEx\0\xE9\0"s), "xé");
  EXPECT_EQ(decodeSource("\xFE\xFF\0x\0\xE9\0"s), "xé");
  EXPECT_EQ(decodeSource("x\0y\0"s), "xy");
  EXPECT_EQ(kernelsOf("// caf\xE9\r\n#define K \\\r\n kernel\r\nK void k() {} // end").size(), 1);
  EXPECT_THAT(errorsOf(decodeSource("\xFF\xFEk")), HasSubstr("UTF-16"));
}

TEST(Languages, EachHasItsVersionAndTheDevicesMacros) {
  for (const unsigned version : {100, 110, 120, 200, 300, 310}) {
    std::string source = fmt::format(
        "#if __OPENCL_C_VERSION__ != {} || __OPENCL_VERSION__ != 310 || !__IMAGE_SUPPORT__ || "
        "cl_khr_gl_msaa_sharing\n#error\n#endif\n",
        version);
    for (const Feature& feature : features()) {
      if (!feature.isExtension() && version < 200) continue;
      const bool isMacro = feature.kind != Feature::Kind::apiExtension;
      source += fmt::format("#if {0} != {1:d}\n#error {0}\n#endif\n", feature.name, isMacro);
      if (feature.isExtension())
        source += fmt::format("#pragma OPENCL EXTENSION {} : enable\n", feature.name);
    }
    kernelsOf(source, fmt::format("-cl-std=CL{}.{}", version / 100, version / 10 % 10));
  }
}

TEST(Diagnostics, LaxCIsAWarning) {
  const std::string source =
      "#pragma OPENCL EXTENSION cl_amd_printf : enable\n"
      "kernel void k(global int* a) { global float* p = a; long n = p; const m = n; }";
  const BuildResult result = buildSource({source});
  EXPECT_TRUE(result.binary);
  EXPECT_THAT(result.log, AllOf(HasSubstr("<source>:2:46: warning: incompatible pointer types"),
                                HasSubstr("does not have extension 'cl_amd_printf'")));
  EXPECT_EQ(buildSource({source, "-w"}).log, "");
  EXPECT_THAT(errorsOf(source, "-Werror"), HasSubstr("error: incompatible pointer types"));
}

TEST(Diagnostics, NameWhatIsUndefinedOrRecursive) {
  EXPECT_THAT(
      errorsOf(R"(
      int lost(int), __attribute__((overloadable)) mangled(float), unused(void);
      extern constant int table[];
      int odd(int n), even(int n);
      int even(int n) { return n ? odd(n - 1) : 1; }
      int odd(int n) { return n ? even(n - 1) : 0; }
      int neverCalled(void) { return unused() + neverCalled(); }
      kernel void k(global int* a) { *a = lost(1) + mangled(1) + table[0] + odd(*a); })"),
      AllOf(HasSubstr("'lost' is called but never defined"), HasSubstr("'mangled' is called"),
            HasSubstr("'table' is used"), HasSubstr("'odd' is recursive"), Not(HasSubstr("unused")),
            Not(HasSubstr("neverCalled"))));
  EXPECT_THAT(errorsOf("kernel void k() { __asm__(\"nop\"); }"), HasSubstr("inline assembly"));
  EXPECT_THAT(errorsOf("#include \"/dev/zero\""), HasSubstr("file not found"));
}

TEST(KernelInfo, LaysOutArguments) {
  const KernelInfo kernel = kernelsOf(R"(
      typedef struct { char c; float4 v; } Pair;
      kernel void k(char c, Pair p, short3 s, const global int* restrict g, local float* l,
                    write_only image2d_array_t i, sampler_t m) {})")[0];
  const auto slot = [&](size_t i) {
    const ArgumentInfo& a = kernel.arguments.at(i);
    return std::tuple(a.kind, a.offset, a.size, a.typeName);
  };
  EXPECT_EQ(slot(0), std::tuple(ArgumentKind::value, 0, 1, "char"));
  EXPECT_EQ(slot(1), std::tuple(ArgumentKind::value, 16, 32, "Pair"));
  EXPECT_EQ(slot(2), std::tuple(ArgumentKind::value, 48, 8, "short3"));
  EXPECT_EQ(slot(3), std::tuple(ArgumentKind::globalPointer, 56, 8, "int*"));
  EXPECT_EQ(slot(4), std::tuple(ArgumentKind::localPointer, 64, 8, "float*"));
  EXPECT_EQ(kernel.arguments[3].typeQualifier,
            CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
  EXPECT_EQ(kernel.arguments[5].imageType, CL_MEM_OBJECT_IMAGE2D_ARRAY);
  EXPECT_EQ(kernel.arguments[5].accessQualifier, CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
  EXPECT_EQ(kernel.arguments[6].kind, ArgumentKind::sampler);
  EXPECT_EQ(kernel.argumentBytes, kernel.arguments[6].offset + 8);
}

TEST(KernelInfo, CoversCalleesAndNothingElse) {
  const auto kernels = kernelsOf(R"(
      void wait(void) { int scratch[100]; barrier(CLK_LOCAL_MEM_FENCE); printf("x"); }
      __attribute__((reqd_work_group_size(4, 2, 1), vec_type_hint(uint4)))
      kernel void busy() { local int tile[10]; tile[1] = 0; wait(); wait(); }
      kernel void plain(global int* a) { a[get_global_id(0)] = 1; }
      kernel void curious(global int* a) { a[0] = get_sub_group_id(); })",
                                 "-cl-std=CL3.0");
  const auto facts = [&](size_t i) {
    const KernelInfo& k = kernels.at(i);
    return std::tuple(k.hasBarrier, k.seesGroups, k.usesPrintf, k.localBytes);
  };
  EXPECT_EQ(facts(0), std::tuple(true, true, true, 40));
  EXPECT_EQ(facts(1), std::tuple(false, false, false, 0));
  EXPECT_EQ(facts(2), std::tuple(false, true, false, 0));
  EXPECT_GE(kernels[0].privateBytes, 800);
  EXPECT_LT(kernels[1].privateBytes, 100);
  EXPECT_EQ(kernels[0].attributes, "reqd_work_group_size(4,2,1) vec_type_hint(uint4)");
  EXPECT_EQ(kernels[0].requiredLocalSize, (Size3{4, 2, 1}));
}

TEST(KernelInfo, NonUniformGroupsNeedANewLanguageInEveryUnit) {
  const auto allows = [](const std::string& options, const std::string& otherOptions) {
    const std::shared_ptr<const Binary> objects[] = {
        compileSource({"kernel void k() {}", options}).binary,
        compileSource({"void f(void) {}", otherOptions}).binary};
    return linkBinaries(objects, "").binary->code.kernels[0].allowsNonUniformGroups;
  };
  EXPECT_TRUE(allows("-cl-std=CL3.0", "-cl-std=CL3.1"));
  EXPECT_FALSE(allows("-cl-std=CL3.0", ""));
  EXPECT_FALSE(allows("-cl-std=CL3.0 -cl-uniform-work-group-size", "-cl-std=CL3.0"));
}

}  // namespace
}  // namespace weft
