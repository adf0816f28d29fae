// Creating, building, compiling and linking programs, and their binaries.
#include <fmt/format.h>

#include "support/fixture.h"
#include "support/system.h"
#include "support/temporary_folder.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string storeValue = "kernel void k(global int* out) { *out = VALUE; }";

class Programs : public Fixture {
 protected:
  static cl_int build(cl_program program, const std::string& options = "") {
    return clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr);
  }

  ProgramHandle compile(const std::string& source) const {
    ProgramHandle program = createProgram(source);
    check(clCompileProgram(program, 0, nullptr, nullptr, 0, nullptr, nullptr, nullptr, nullptr));
    return program;
  }

  cl_int link(std::vector<cl_program> inputs, const char* options, ProgramHandle& result) const {
    cl_int status = CL_SUCCESS;
    result = clLinkProgram(context, 0, nullptr, options, inputs.size(), inputs.data(), nullptr,
                           nullptr, &status);
    return status;
  }

  template <class T>
  T buildInfo(cl_program program, cl_program_build_info name) const {
    return info<T>(clGetProgramBuildInfo, program, device, name);
  }

  std::vector<int> resultsOf(cl_program program, size_t count = 1) const {
    const KernelHandle kernel = create(clCreateKernel, program, "k");
    std::vector<int> out(count);
    run(kernel.get(), {count, count}, out);
    return out;
  }

  cl_int load(const std::string& bytes, ProgramHandle& result) const {
    const size_t size = bytes.size();
    const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
    cl_int status = CL_SUCCESS;
    cl_int binaryStatus = CL_INVALID_DEVICE;
    result = clCreateProgramWithBinary(context, 1, &device, &size, &start, &binaryStatus, &status);
    EXPECT_EQ(binaryStatus, status);
    return status;
  }
};

TEST_F(Programs, JoinCountedPieces) {
  const char* pieces[] = {"\xEF\xBB\xBFkernel void k(global int* ou###", "t) { *out = 4;", "}"};
  const size_t lengths[] = {31, 0, 2};
  const ProgramHandle program = create(clCreateProgramWithSource, context, 3, &pieces[0], lengths);
  EXPECT_EQ(info<std::string>(clGetProgramInfo, program, CL_PROGRAM_SOURCE),
            "\xEF\xBB\xBFkernel void k(global int* out) { *out = 4;}");
  ASSERT_OK(build(program));
  EXPECT_THAT(resultsOf(program), ElementsAre(4));

  pieces[1] = nullptr;
  EXPECT_REFUSED(errorOf(clCreateProgramWithSource, context, 3, &pieces[0], nullptr),
                 CL_INVALID_VALUE, "strings[1]");
}

TEST_F(Programs, CanBeBuiltAgainAfterAFailure) {
  const ProgramHandle program = createProgram(storeValue);
  EXPECT_EQ(buildInfo<cl_build_status>(program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_NONE);
  EXPECT_REFUSED(build(program), CL_BUILD_PROGRAM_FAILURE, "undeclared identifier 'VALUE'");
  EXPECT_EQ(buildInfo<cl_build_status>(program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR);
  EXPECT_REFUSED(clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, 0, nullptr, nullptr),
                 CL_INVALID_PROGRAM_EXECUTABLE, "not been built");
  EXPECT_REFUSED(build(program, "-nonsense"), CL_INVALID_BUILD_OPTIONS, "-nonsense");
  EXPECT_THAT(buildLog(program), HasSubstr("-nonsense"));

  for (const int value : {5, 6}) {
    const std::string options = "-D VALUE=" + std::to_string(value);
    ASSERT_OK(build(program, options));
    EXPECT_EQ(buildLog(program), "");
    EXPECT_EQ(buildInfo<std::string>(program, CL_PROGRAM_BUILD_OPTIONS), options);
    EXPECT_THAT(resultsOf(program), ElementsAre(value));
  }
  const KernelHandle kernel = create(clCreateKernel, program, "k");
  EXPECT_REFUSED(build(program), CL_INVALID_OPERATION, "kernel objects");
}

TEST_F(Programs, ListTheirKernelsAndVariables) {
  const ProgramHandle program = buildProgram(
      "global int counts[10]; kernel void declared(); kernel void a() {} kernel void b() { a(); }",
      "-cl-std=CL3.0");
  EXPECT_EQ(info<std::string>(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "a;b");
  EXPECT_EQ(buildInfo<size_t>(program, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE), 40);
  EXPECT_REFUSED(build(createProgram("global int huge[1 << 30];"), "-cl-std=CL3.0"),
                 CL_BUILD_PROGRAM_FAILURE, "more than 1 GiB");
}

TEST_F(Programs, WithManyKernelsShareFunctionsAndVariables) {
  std::string source =
      "int add(int); constant int tens[] = {10, 20}; global int unused, total;"
      "global int* global place = &total;"
      "int add(int n) { return *place += n + tens[n % 2]; }";
  for (int i = 0; i < 100; ++i)
    source += fmt::format("kernel void k{0}(global int* out) {{ *out = add({0}); }}", i);
  source += "kernel void k(global int* out) { local int n; n = 1; k2(out); *out = total + n; }";
  const ProgramHandle program = buildProgram(source, "-cl-std=CL3.0");
  std::vector<int> out(1);
  for (const char* name : {"k99", "k2"})
    run(KernelHandle(create(clCreateKernel, program, name)).get(), {1}, out);
  EXPECT_THAT(out, ElementsAre(119 + 12));
  EXPECT_THAT(resultsOf(program), ElementsAre(119 + 12 + 12 + 1));
}

TEST_F(Programs, GiveAConstantOneAddressInAllKernels) {
  for (const char* keep :
       {"*number = (ulong)&table[2]", "constant int* p = table; *number = (ulong)(p + 2)",
        "*(constant int* global*)number = table + 2",
        "Note note = {&table[2]}; *(global Note*)number = note"}) {
    const ProgramHandle program = buildProgram(fmt::format(R"(
      constant int table[] = {{5, 6, 7}};
      typedef struct {{ constant int* entry; }} Note;
      kernel void keep(global ulong* number) {{ {}; }}
      kernel void compare(global Note* note) {{
        *(global ulong*)note = note->entry == &table[2] ? *note->entry : 0;
      }})",
                                                           keep));
    std::vector<cl_ulong> number(1);
    for (const char* name : {"keep", "compare"})
      run(KernelHandle(create(clCreateKernel, program, name)).get(), {1}, number);
    EXPECT_THAT(number, ElementsAre(7)) << keep;
  }
}

TEST_F(Programs, KeepTheSpecialValuesThatTheyNameUnderRelaxedMaths) {
  for (const char* test : {"*out + 1.0f < INFINITY", "isinf(1.0f / *out)", "isnan(0.0f / *out)",
                           "(*out ? 1.0f : limits[1].y) > MAXFLOAT"}) {
    const ProgramHandle program =
        buildProgram(fmt::format("constant float2 limits[] = {{0, (float2)(0, HUGE_VALF)}};"
                                 "kernel void k(global int* out) {{ *out = {}; }}",
                                 test),
                     "-cl-fast-relaxed-math");
    EXPECT_EQ(buildLog(program), "");
    EXPECT_THAT(resultsOf(program), ElementsAre(1)) << test;
  }
}

TEST_F(Programs, CallBackWithTheOutcomeAndMayBeReleasedThere) {
  struct Seen {
    cl_device_id device;
    std::vector<cl_build_status> statuses;
  } seen{device};
  const auto callback = [](cl_program program, void* data) {
    auto& [device, statuses] = *static_cast<Seen*>(data);
    statuses.push_back(
        info<cl_build_status>(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS));
    clReleaseProgram(program);
  };
  EXPECT_OK(
      clBuildProgram(createProgram(storeValue).take(), 1, &device, "-DVALUE", callback, &seen));
  EXPECT_REFUSED(clBuildProgram(createProgram(storeValue).take(), 1, &device, "", callback, &seen),
                 CL_BUILD_PROGRAM_FAILURE, "VALUE");
  EXPECT_THAT(seen.statuses, ElementsAre(CL_BUILD_SUCCESS, CL_BUILD_ERROR));
  EXPECT_REFUSED(clBuildProgram(createProgram(storeValue), 0, nullptr, "", nullptr, &seen),
                 CL_INVALID_VALUE, "user_data");
  EXPECT_REFUSED(clBuildProgram(createProgram(storeValue), 1, nullptr, "", nullptr, nullptr),
                 CL_INVALID_VALUE, "device_list");
}

TEST_F(Programs, BuildOnASmallStack) {
  std::string sum = "1";
  for (int i = 1; i < 3000; ++i) sum += "+*out";
  const ProgramHandle program = createProgram("#define VALUE " + sum + "\n" + storeValue);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size_t{64} << 10);
  pthread_t thread;
  const auto work = [](void* handle) -> void* {
    build(static_cast<cl_program>(handle));
    return nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &attributes, work, program.get()), 0);
  pthread_join(thread, nullptr);
  EXPECT_THAT(resultsOf(program), ElementsAre(1));
}

TEST_F(Programs, FindEmbeddedHeadersBeforeFilesAndSeeAChangedFile) {
  const TemporaryFolder folder;
  folder.write("tens.h", "#error the embedded header comes first");
  const ProgramHandle program = createProgram(
      "#include <tens.h>\n#include \"ones.h\"\n#include \"./ones.h\"\n"
      "#define VALUE TENS + ones()\n" +
      storeValue);
  const ProgramHandle outer = createProgram("#include \"deep/../deep/inner.h\"");
  const ProgramHandle inner = createProgram("#define TENS 20");
  const cl_program headers[] = {outer, inner, outer};
  const char* names[] = {"tens.h", "deep/inner.h", "deep/inner.h"};

  for (const int ones : {1, 2}) {
    folder.write("ones.h", "\xEF\xBB\xBF#pragma once\r\nint ones(void) { return " +
                               std::to_string(ones) + "; }");
    ASSERT_OK(clCompileProgram(program, 0, nullptr, folder.includeOption().c_str(), 3, headers,
                               names, nullptr, nullptr));
    ProgramHandle linked;
    ASSERT_OK(link({program}, "", linked));
    EXPECT_THAT(resultsOf(linked), ElementsAre(20 + ones));
  }
  EXPECT_REFUSED(clCompileProgram(program, 0, nullptr, "", 1, headers, nullptr, nullptr, nullptr),
                 CL_INVALID_VALUE, "header_include_names");
}

const std::string storeBothColours = R"(
  kernel void k(global int* out) {
    #include "red/entry.h"
    #include "blue/entry.h"
  })";

TEST_F(Programs, TellEqualHeadersApart) {
  for (const std::string start : {"", "#pragma once\n"}) {
    const std::string entry = start + "*out = 10 * *out +\n#include \"value.h\"\n;";
    const ProgramHandle embedding = createProgram(storeBothColours);
    const ProgramHandle texts[] = {createProgram(entry), createProgram("1"), createProgram("2")};
    const cl_program headers[] = {texts[0], texts[0], texts[1], texts[2]};
    const char* names[] = {"red/entry.h", "blue/entry.h", "red/value.h", "blue/value.h"};
    ASSERT_OK(clCompileProgram(embedding, 0, nullptr, "", 4, headers, names, nullptr, nullptr));
    ProgramHandle linked;
    ASSERT_OK(link({embedding}, "", linked));
    EXPECT_THAT(resultsOf(linked), ElementsAre(12));

    const TemporaryFolder folder;
    folder.write("red/entry.h", entry);
    folder.write("blue/entry.h", entry);
    folder.write("red/value.h", "1");
    for (const int blue : {2, 3}) {
      folder.write("blue/value.h", std::to_string(blue));
      EXPECT_THAT(resultsOf(buildProgram(storeBothColours, folder.includeOption())),
                  ElementsAre(10 + blue));
    }
  }
}

TEST_F(Programs, KnowALinkedHeaderAlsoWhenBuiltFromTheirBinary) {
  if (isWindows) GTEST_SKIP() << "MinGW makes no symbolic links";
  std::string binary;
  {
    const TemporaryFolder folder;
    folder.write("once.h", "#pragma once\n*out += 5;");
    folder.write("red/entry.h",
                 "#include \"../once.h\"\n*out = 10 * *out +\n#include \"value.h\"\n;");
    folder.write("red/value.h", "1");
    folder.write("blue/value.h", "2\n;\n#include \"link.h\"");
    std::filesystem::create_symlink("../red/entry.h", folder.path() + "/blue/entry.h");
    std::filesystem::create_symlink("../once.h", folder.path() + "/blue/link.h");
    // An object with many unused functions is compiled again when it is linked with another.
    std::string source = storeBothColours;
    for (int i = 0; i < 40; ++i) source += fmt::format("void unused{}(void) {{}}", i);
    const ProgramHandle program = createProgram(source);
    ASSERT_OK(clCompileProgram(program, 0, nullptr, folder.includeOption().c_str(), 0, nullptr,
                               nullptr, nullptr, nullptr));
    binary = binaryOf(program);
  }
  ProgramHandle loaded;
  ProgramHandle linked;
  ASSERT_OK(load(binary, loaded));
  ASSERT_OK(link({loaded, compile("void other(void) {}")}, "", linked));
  EXPECT_THAT(resultsOf(linked), ElementsAre(512));
}

TEST_F(Programs, LinkThroughLibrariesAndBinaries) {
  const ProgramHandle callee = compile(
      "constant int base = 30; inline int own(void) { return 1; }"
      "kernel void store(global int* out, int n) { *out = n + own(); }");
  ProgramHandle library;
  ASSERT_OK(link({callee}, "-create-library -enable-link-options", library));
  ASSERT_OK(load(binaryOf(library), library));
  EXPECT_EQ(buildInfo<cl_uint>(library, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_LIBRARY);
  EXPECT_REFUSED(build(library), CL_INVALID_BINARY, "clLinkProgram");

  const ProgramHandle caller = compile(
      "extern constant int base; inline int own(void) { return 4; } void store(global int*, int);"
      "kernel void k(global int* out) { store(out, base + own()); }");
  ProgramHandle program;
  ASSERT_OK(link({caller, library}, "-cl-fast-relaxed-math", program));
  EXPECT_THAT(resultsOf(program), ElementsAre(35));
  EXPECT_REFUSED(build(program), CL_INVALID_OPERATION, "clLinkProgram");

  ASSERT_OK(load(binaryOf(program), program));
  ASSERT_OK(build(program));
  EXPECT_THAT(resultsOf(program), ElementsAre(35));
}

TEST_F(Programs, LinkTheFunctionsThatTheirOwnKernelsDoNotCall) {
  std::string source = "int f7(void); kernel void other(global int* out) { *out = f7(); }";
  for (int i = 0; i < 100; ++i) source += fmt::format("int f{0}(void) {{ return {0}; }}", i);
  const ProgramHandle large = compile(source);
  EXPECT_THAT(resultsOf(buildProgram(source + storeValue, "-DVALUE=f7()+f8()")), ElementsAre(15));

  ProgramHandle program;
  ASSERT_OK(link({large}, "", program));
  ASSERT_OK(link({large}, "-create-library", program));
  const ProgramHandle caller = compile("int f9(void);\n#define VALUE f9()\n" + storeValue);
  for (const ProgramHandle& input : {std::cref(large), std::cref(program)}) {
    ProgramHandle linked;
    ASSERT_OK(link({input, caller}, "", linked));
    EXPECT_THAT(resultsOf(linked), ElementsAre(9));
  }
  EXPECT_REFUSED(link({large, compile("int f50(void) { return 0; }")}, "", program),
                 CL_LINK_PROGRAM_FAILURE, "multiply defined");
}

TEST_F(Programs, ThatFailToLinkStillHaveALog) {
  const ProgramHandle caller =
      compile("int f(int); kernel void k(global int* out) { *out = f(1); }");
  const ProgramHandle callee = compile("int f(float x) { return x; }");
  ProgramHandle program;
  EXPECT_REFUSED(link({caller}, "", program), CL_LINK_PROGRAM_FAILURE,
                 "'f' is called but never defined");
  EXPECT_THAT(buildLog(program), HasSubstr("'f'"));
  EXPECT_REFUSED(link({caller, callee}, "", program), CL_LINK_PROGRAM_FAILURE, "does not match");
  EXPECT_REFUSED(link({callee, callee}, "", program), CL_LINK_PROGRAM_FAILURE, "multiply defined");
  EXPECT_REFUSED(link({callee}, "-enable-link-options", program), CL_INVALID_LINKER_OPTIONS,
                 "-create-library");
  EXPECT_EQ(program.get(), nullptr);
  EXPECT_REFUSED(link({callee, createProgram("")}, "", program), CL_INVALID_OPERATION,
                 "1 of the 2");
}

TEST_F(Programs, RefuseADamagedBinary) {
  const std::string good = binaryOf(buildProgram(storeValue, "-DVALUE"));
  ProgramHandle program;
  for (size_t at = 1; at < good.size(); at += 1 + at / 16) {
    std::string changed = good;
    changed[at] ^= 4;
    EXPECT_EQ(load(changed, program), CL_INVALID_BINARY) << at;
    EXPECT_EQ(load(good.substr(0, at), program), CL_INVALID_BINARY) << at;
  }
  EXPECT_THAT(lastMessage(), HasSubstr("checksum"));
}

TEST_F(Programs, ReportWhatTheDeviceLacks) {
  EXPECT_REFUSED(errorOf(clCreateProgramWithBuiltInKernels, context, 1, &device, "k"),
                 CL_INVALID_VALUE, "no built-in kernels");
}

}  // namespace
}  // namespace weft::test
