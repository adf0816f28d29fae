// Source that is past a limit, or that LLVM could not survive, gets an error that says why. Each
// test runs in a process of its own, under a cap on memory.
#include <fmt/format.h>

#include "support/fixture.h"
#include "support/processes.h"
#include "support/temporary_folder.h"

namespace weft::test {
namespace {

std::string repeated(const std::string& text, size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

// In `link`, {0} counts from 1 and {1} from 0.
std::string chain(const std::string& first, const std::string& link, int count) {
  std::string result = first;
  for (int i = 1; i <= count; ++i) result += fmt::format(fmt::runtime(link), i, i - 1);
  return result;
}

std::string kernel(const std::string& body) {
  return "\nkernel void k(global int* out) { int i = get_global_id(0);\n" + body + "\n}";
}

std::string nested(const std::string& macro, const std::string& core, size_t depth) {
  return kernel(repeated(macro + "(", depth) + core + repeated(")", depth));
}

// Each check says on stderr what is wrong, which fails the test.
class Builder : public Rig {
 public:
  void refuses(const std::string& source, const std::string& words,
               cl_int code = CL_BUILD_PROGRAM_FAILURE) const {
    const ProgramHandle program = createProgram(source);
    const cl_int status = clBuildProgram(program, 0, nullptr, options().c_str(), nullptr, nullptr);
    const std::string log = buildLog(program);
    if (status != code || log.find(words) == std::string::npos)
      fmt::print(stderr, "expected \"{}\", and got {}: {:.1000}\n", words, status, log);
  }

  // The kernel stores 7.
  void runs(const std::string& source) const {
    std::vector<int> out(1);
    run(buildKernel(source, options()), {1}, out);
    if (out[0] != 7) fmt::print(stderr, "got {} from {:.200}\n", out[0], source);
  }

  TemporaryFolder headers;

 private:
  std::string options() const { return "-cl-std=CL3.0" + headers.includeOption(); }
};

void underACap(const std::function<void(const Builder&)>& body) {
  inLeakyProcess([&] {
    const Builder builder;
    allowOnlyMoreMemory(size_t{3} << 30);
    body(builder);
    builder.runs(kernel("*out = 7;"));
    return true;
  });
}

TEST(Limits, OnHeaders) {
  underACap([](const Builder& builder) {
    builder.headers.write("huge.h", "");
    std::filesystem::resize_file(builder.headers.path() + "/huge.h", size_t{1} << 33);
    builder.refuses("#include <huge.h>", "too large");
    builder.headers.write("once.h", "#include <once.h>");
    builder.refuses("#include <once.h>", "nested too deeply");
    builder.headers.write("twice.h", "#if __INCLUDE_LEVEL__ < 50\n" +
                                         repeated("#include <twice.h>\n", 2) + "#endif\n//" +
                                         std::string(9000, '.'));
    builder.refuses("#include <twice.h>", "more than 128 MiB");
  });
}

TEST(Limits, OnMacros) {
  underACap([](const Builder& builder) {
    const std::string doubling = chain("", "#define A{0} A{1} A{1}\n", 50);
    builder.runs("#define A0 +1\n" + doubling + kernel("*out = -1017 A10;"));
    builder.refuses("#define A0\n" + doubling + "A50", "million steps");
    builder.refuses("#define D(x) x x" + nested("D", ";", 50), "million steps");
    builder.refuses("#define D(x) J(x)\n#define J(x) x##x" + nested("D", "a", 50), "64 KiB");
    builder.refuses("#define D(x) S(x)\n#define S(x) #x" + nested("D", "a", 50), "64 KiB");
  });
}

TEST(Limits, OnNesting) {
  underACap([](const Builder& builder) {
    builder.runs(kernel(repeated("{", 2000) + "*out = 7;" + repeated("}", 2000)));
    builder.runs(kernel("*out =" + repeated("(", 2000) + "7" + repeated(")", 2000) + ";"));
    builder.refuses(kernel(repeated("{", 2049)), "maximum of 2048");
    builder.refuses(kernel(repeated("(", 2049)), "maximum of 2048");
    builder.refuses(kernel(repeated("- ", 100'000) + "i;"), "nested too deeply");
    builder.refuses("#if " + repeated("!", 1'000'000) + "1\n#endif", "nested too deeply");
  });
}

TEST(Limits, OnTheLengthOfAnExpressionButNotOfATable) {
  underACap([](const Builder& builder) {
    const std::string sum = repeated("+i", 70'000);
    builder.refuses(kernel(sum + sum + ";"), "250,000 tokens");
    builder.refuses(kernel("(" + sum + ")" + sum + ";"), "250,000 tokens");
    builder.refuses(kernel(sum + "+({ 1; })" + sum + ";"), "250,000 tokens");
    builder.refuses(kernel("int a[] = {(" + repeated("1,", 140'000) + "1)};"), "250,000 tokens");
    builder.runs("constant char table[][140000] = {{" + repeated("7,", 140'000) + "}};" +
                 kernel("*out = table[0][i];"));
  });
}

TEST(Limits, OnTypes) {
  underACap([](const Builder& builder) {
    const auto wrappers = [](int depth) {
      return chain("struct S0 { int a; };", "struct S{0} {{ struct S{1} a; }};", depth);
    };
    builder.runs(wrappers(1000) + kernel("struct S1000 s; *(int*)&s = 7; *out = *(int*)&s;"));
    builder.refuses(wrappers(1025), "1,024 deep");
    builder.refuses(chain("typedef int T0;", "typedef T{1} T{0};", 1100) + "T1100 a;",
                    "1,024 deep");
    builder.refuses(chain("typedef int T0;", "typedef T{1} T{0}[1];", 1100), "1,024 deep");
    builder.refuses(chain("struct S0 {};", "struct S{0} {{ struct S{1} a, b; }};", 50),
                    "million members");
  });
}

TEST(Limits, OnCalls) {
  underACap([](const Builder& builder) {
    const std::string calls =
        chain("int f0(void) { return 7; }", "int f{0}(void) {{ return f{1}(); }}", 1024);
    builder.runs(calls + kernel("*out = f1000();"));
    builder.refuses(calls + kernel("*out = f1024();"), "1,024 deep");
    builder.refuses("int f(int n) { return n ? f(n - 1) : 0; }" + kernel("*out = f(i);"),
                    "'f' is recursive");
  });
}

TEST(Limits, OnTheCodeOfAKernel) {
  underACap([](const Builder& builder) {
    const auto doubled = [](const std::string& body) {
      return chain("void f0(global int* a) {" + body + "}",
                   "void f{0}(global int* a) {{ f{1}(a); f{1}(a); }}", 40);
    };
    builder.runs(doubled("*a = 7;") + kernel("*out = 7; if (i > 5) f40(out);"));
    builder.refuses(doubled("barrier(CLK_GLOBAL_MEM_FENCE);") + kernel("f40(out);"),
                    "more than a million instructions");
    builder.refuses(kernel(repeated("if (out[i]) ++i;", 26'000)), "more than 50,000 basic blocks");
  });
}

TEST(Limits, OnVariables) {
  underACap([](const Builder& builder) {
    builder.refuses(kernel("char own[1L << 60]; own[i] = 1;"), "more than 256 MiB");
    builder.refuses(kernel("local char shared[1L << 60]; shared[i] = 1;"), "more than 1 GiB");
    builder.refuses("constant int a[1L << 40] = {1};" + kernel("*out = a[i];"), "more than 1 GiB");
    builder.refuses("struct S { int a[1 << 28]; }; kernel void k(struct S s) {}",
                    "more than 1 MiB");
    builder.refuses("constant int a[] = {[1 << 30] = 1};", "more than 1 GiB", CL_OUT_OF_RESOURCES);
  });
}

TEST(Limits, OnWhatOnlyClangHas) {
  underACap([](const Builder& builder) {
    builder.refuses(kernel("long double x = i; *out = x * x;"), "'k' uses long double");
    builder.refuses(kernel("__bf16 x = (__bf16)(float)i; *out = (float)x;"), "__bf16");
    builder.refuses(kernel("typedef int __attribute__((ext_vector_type(1000))) V; V v = i;"),
                    "256 elements");
    builder.refuses(kernel("*(__attribute__((address_space(256))) int*)(long)i = 1;"),
                    "address space");
    builder.refuses(kernel("__builtin_trap();"), "llvm.trap");
    builder.refuses(kernel("*out = (long)__builtin_frame_address(5);"), "llvm.frameaddress");
    builder.refuses(kernel("__builtin_eh_return(0, 0);"), "Clang's");
    builder.refuses(kernel("__builtin___clear_cache((char*)out, (char*)out + 1);"), "cannot run");
    builder.refuses(R"(void* f(void) __asm__("llvm.sponentry.p0");)" + kernel("*out = !f();"),
                    "reserved");
    for (const char* command : {"parser_crash", "llvm_fatal_error", "overflow_stack"})
      builder.runs(kernel(fmt::format("#pragma clang __debug {}\n*out = 7;", command)));
    builder.runs(
        kernel("__builtin_prefetch(out); __builtin_assume(i < 9); *out = __builtin_popcount(i + 7) "
               "+ (int)4.5L;"));
  });
}

// Clang 19 obeys it so far as to print a timer.
TEST(Limits, OnThePragmaThatCrashesClang) {
  inFreshProcess(
      [] {
        Builder().runs(kernel("#pragma clang __debug crash\n*out = 7;"));
        return true;
      },
      "^$|pragma crash");
}

TEST(Limits, OnTheLog) {
  const Rig rig;
  const std::string log = rig.buildLog(rig.buildProgram(repeated("#warning\n", 5000)));
  EXPECT_THAT(log, testing::HasSubstr(":1000:"));
  EXPECT_THAT(log, testing::Not(testing::HasSubstr(":1001:")));
}

}  // namespace
}  // namespace weft::test
