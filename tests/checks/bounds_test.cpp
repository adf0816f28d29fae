// Accesses outside their buffer or variable, misaligned ones, and writes to read-only buffers.
#include "checks/checked.h"
#include "support/pyramid.h"
#include "support/system.h"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Bounds = Checked;

TEST_F(Bounds, AreReportedWithTheLineAndTheBuffer) {
  EXPECT_THAT(
      reportsOf("kernel void shift(global int* out) {\n"
                "  out[get_global_id(0) + 2] = 1;\n"
                "}",
                {64}, std::vector<int>(64)),
      testing::StartsWith("<source>:2:29: error: out-of-bounds write of 4 bytes [out-of-bounds]\n"
                          "    2 |   out[get_global_id(0) + 2] = 1;\n"
                          "      |                             ^\n"
                          "  in kernel 'shift', work-item (62) and others\n"
                          "  at offset 256 in 'out', which has 256 bytes of global memory\n"
                          "  <source> is saved as " +
                          std::string(isWindows ? "C:\\" : "/")));
}

TEST_F(Bounds, KeepABadAccessFromHappening) {
  std::vector<int> host = {7, 0, 0, 0, 7};
  const MemHandle middle =
      create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 3 * sizeof(int), &host[1]);
  EXPECT_THAT(reportsOf("kernel void wide(global int* a) { a[(int)get_global_id(0) - 1] = 1; }",
                        {5}, middle),
              HasSubstr("at offset -4 in 'a'"));
  EXPECT_THAT(host, ElementsAre(7, 1, 1, 1, 7));
}

TEST_F(Bounds, LeaveTheElementsOfAVectorThatLieInside) {
  std::vector<cl_uchar> host = {7, 1, 2, 3, 4, 5, 6, 7};
  const MemHandle middle = create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 6, &host[1]);
  std::vector<cl_uchar> read(12);
  const MemHandle out = create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 12, read.data());
  EXPECT_THAT(reportsOf(R"(kernel void load(global uchar* in, global uchar4* out) {
      int i = get_global_id(0);
      out[i] = vload4(0, in + 2 * i - 1);
    })",
                        {3}, middle, out),
              HasSubstr("out-of-bounds read of 4 bytes"));
  EXPECT_THAT(read, ElementsAre(0, 1, 2, 3, 2, 3, 4, 5, 4, 5, 6, 0));
  EXPECT_THAT(reportsOf(R"(kernel void store(global uchar* out) {
      vstore4((uchar4)(10, 11, 12, 13), get_global_id(0), out - 1);
    })",
                        {2}, middle),
              HasSubstr("out-of-bounds write of 4 bytes"));
  EXPECT_THAT(host, ElementsAre(7, 11, 12, 13, 10, 11, 12, 7));
}

TEST_F(Bounds, LeaveTheElementsThatLieInsideAVariable) {
  std::vector<int> read(8);
  const MemHandle out = create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 32, read.data());
  EXPECT_THAT(reportsOf(R"(kernel void own(global int* out, int n) {
      int i = get_global_id(0), values[3] = {i + 1, i + 2, i + 3};
      vstore4(vload4(0, values + n + i), i, out);
    })",
                        {2}, out, 0),
              HasSubstr("in 'values'"));
  EXPECT_THAT(read, ElementsAre(1, 2, 3, 0, 3, 4, 0, 0));
}

TEST_F(Bounds, LetAMisalignedAccessHappen) {
  std::vector<cl_uchar> host = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  const MemHandle buffer = create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 10, host.data());
  EXPECT_THAT(reportsOf(R"(kernel void skew(global uchar* a) {
      *(global int*)(a + 6) = *(global int*)(a + 1);
    })",
                        {1}, buffer),
              HasSubstr("misaligned read"));
  EXPECT_THAT(host, ElementsAre(1, 2, 3, 4, 5, 6, 2, 3, 4, 5));
}

TEST_F(Bounds, EndTheEventWithAnErrorAndAreReportedOnce) {
  const KernelHandle kernel = buildKernel("kernel void null(global int* a) { *a = 1; }");
  ASSERT_OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), nullptr));
  for (int launch = 0; launch < 2; ++launch) {
    EventHandle event;
    ASSERT_OK(clEnqueueTask(queue, kernel, 0, nullptr, event.out()));
    EXPECT_EQ(clWaitForEvents(1, event.address()), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT_EQ(info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS),
              CL_OUT_OF_RESOURCES);
  }
  EXPECT_THAT(messages(), testing::Contains(HasSubstr("has 0 bytes")).Times(1));
}

TEST_F(Bounds, HoldForEachVariable) {
  const std::string reports = reportsOf(R"(constant int table[3] = {1, 2, 3};
    int last(const int* values, int n) { return values[n]; }
    kernel void variables(global int* out, local int* given, int n) {
      local int first[3], second[3];
      int own[3] = {n, n, n};
      first[n] = second[0] = given[n] = 0;
      *out = table[n] + last(own, n) + own[3];
    })",
                                        {1, 1}, std::vector<int>(1), LocalBytes{12}, 3);
  EXPECT_THAT(reports, AllOf(HasSubstr("<source>:2:49: error: out-of-bounds read"),
                             HasSubstr("<source>:7:40: error: out-of-bounds read"),
                             HasSubstr("12 in 'own', which has 12 bytes of private memory"),
                             HasSubstr("12 in 'first', which has 12 bytes of local memory"),
                             HasSubstr("12 in 'given', which has 12 bytes of local memory"),
                             HasSubstr("12 in 'table', which has 12 bytes of constant memory")));
}

TEST_F(Bounds, FollowPointersThroughChoicesLoopsAndMemory) {
  const std::string reports = reportsOf(R"(
    typedef struct { global int* data; } View;
    kernel void paths(global int* a, global int* b, int n) {
      for (global int* p = n > 2 ? b : a; n-- > 0; p++) *p = 0;
      View views[2] = {{a}, {b}};
      views[n + 1].data[8] = 1;
    })",
                                        {1}, std::vector<int>(8), std::vector<int>(2), 3);
  EXPECT_THAT(reports, AllOf(HasSubstr("offset 8 in 'b'"), HasSubstr("offset 32 in 'a'")));
}

TEST_F(Bounds, HoldWithinBuiltInsAndCopies) {
  EXPECT_THAT(reportsOf(R"(typedef struct { int values[5]; } Record;
    kernel void library(global int* a, global Record* records) {
      atomic_inc(a + 6);
      a[0] = vload4(1, a).x;
      records[0] = records[1];
    })",
                        {1}, std::vector<int>(6), std::vector<int>(9)),
              AllOf(HasSubstr(":3:7: error: out-of-bounds atomic update of 4 bytes"),
                    HasSubstr(":4:14: error: out-of-bounds read of 16 bytes"),
                    HasSubstr(":5:20: error: out-of-bounds read of 20 bytes")));
}

TEST_F(Bounds, IncludeAlignment) {
  EXPECT_THAT(
      reportsOf("kernel void skew(global float* a) { *(global float4*)(a + 1) = 0; }", {1},
                std::vector<float>(8)),
      HasSubstr(":1:62: error: misaligned write of 16 bytes, which needs a multiple of 16"));
}

TEST_F(Bounds, IncludeTheAlignmentOfTheHostsPointer) {
  std::vector<float> host(9);
  const MemHandle skewed = create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 32, &host[1]);
  EXPECT_THAT(reportsOf("kernel void host(global float4* a) { *a = 1; }", {1}, skewed),
              HasSubstr("misaligned write"));
}

TEST_F(Bounds, EndASearchThatRunsOffItsBuffer) {
  EXPECT_THAT(
      reportsOf("kernel void search(global int* a) { int i = 0; while (a[i] != 5) i++; *a = i; }",
                {1}, std::vector<int>(4)),
      HasSubstr("offset 16 in 'a'"));
}

TEST_F(Bounds, HoldForPointersThatComeInAStruct) {
  const std::string source = R"(typedef struct { ulong address; } Holder;
    kernel void held(Holder holder, int i) { ((global int*)holder.address)[i] = 1; })";
  void* numbers = clSVMAlloc(context, 0, 16, 0);
  EXPECT_EQ(reportsOf(source, {1}, numbers, 3), "");
  EXPECT_THAT(reportsOf(source, {1}, numbers, 4), HasSubstr("offset 16 in 'a shared allocation'"));
  EXPECT_THAT(reportsOf(source, {1}, cl_ulong{8}, 0), HasSubstr("offset 8 in 'NULL'"));
  clSVMFree(context, numbers);
}

TEST_F(Bounds, LeaveAPointerToTheEndWithItsOwnVariable) {
  EXPECT_EQ(reportsOf(R"(kernel void ends(global int* out, local int* p, local int* q, int n) {
      local int x[32], y[32];
      local int* ends[4] = {x + 32, y + 32, p + 32, q + 32};
      for (int i = 0; i < n; i++) *out = ends[i][-1] = i;
    })",
                      {1, 1}, std::vector<int>(1), LocalBytes{128}, LocalBytes{128}, 4),
            "");
}

TEST_F(Bounds, ForbidWritesToAReadOnlyBuffer) {
  const MemHandle buffer = create(clCreateBuffer, context, CL_MEM_READ_ONLY, 8, nullptr);
  EXPECT_THAT(reportsOf("kernel void spoil(global int* a) { a[1] = a[0]; }", {1}, buffer),
              HasSubstr(":1:41: error: write of 4 bytes to read-only memory"));
}

TEST_F(Bounds, AreThoseOfTheAllocationForSharedMemory) {
  auto* numbers = static_cast<int*>(clSVMAlloc(context, 0, 16, 0));
  const KernelHandle kernel =
      buildKernel("kernel void shared(global int* a) { a[-2] = a[2] = 0; }");
  ASSERT_OK(clSetKernelArgSVMPointer(kernel, 0, numbers + 2));
  EXPECT_THAT(reportsOf(kernel.get(), {1}),
              AllOf(HasSubstr("offset 16 in 'a'"), testing::Not(HasSubstr("offset 0"))));
  clSVMFree(context, numbers);
}

TEST_F(Bounds, HoldAtTheLastLocalId) {
  EXPECT_EQ(reportsOfBody("tile[31 - l] = 1;"), "");
  EXPECT_THAT(reportsOfBody("tile[32 - l] = 1;"), HasSubstr("work-item (0)"));
  EXPECT_THAT(reportsOfBody("tile[30 - l] = 1;"), HasSubstr("at offset -4"));
  EXPECT_THAT(reportsOfBody("local int rows[5][8]; rows[l / 8][l % 8 + 1] = 1;"),
              HasSubstr("index is 8"));
}

TEST_F(Bounds, HoldForComponents) {
  EXPECT_THAT(reportsOfBody("int4 v = i; out[i] = v[in[i] % 5];"),
              HasSubstr("index into a vector"));
  EXPECT_THAT(reportsOfBody("int2 v = i; v[in[i] % 3] = 1; out[i] = v.x;"),
              HasSubstr("index is 2"));
  EXPECT_EQ(reportsOfBody("int4 v = i; out[i] = v[in[i] % 4];"), "");
}

TEST_F(Bounds, HoldForEachOfNeighbouringAccesses) {
  EXPECT_THAT(reportsOfBody("int j = min(i, 62);\nout[i] = 2 * in[j] +\nin[j + 2] +\nin[j + 1];"),
              AllOf(HasSubstr(":4:1: error"), HasSubstr("work-item (62)"),
                    testing::Not(HasSubstr(":3:")), testing::Not(HasSubstr(":5:"))));
  EXPECT_EQ(reportsOfBody("out[i] = in[in[in[i] / 2] + 1] + in[i];"), "");
}

TEST_F(Bounds, HoldForMembersAndRows) {
  EXPECT_THAT(reportsOfBody("struct { int bins[4], sum; } s = {}; s.bins[in[i] % 5]++;"
                            "out[i] = s.sum;"),
              AllOf(HasSubstr("inner array of 's'"), HasSubstr("index is 4")));
  const std::string rows = "local int rows[2][16];";
  EXPECT_THAT(reportsOfBody(rows + "rows[0][l] = 1;"), HasSubstr("work-item (16) and others"));
  EXPECT_EQ(reportsOfBody(rows + "(&rows[0][0])[l] = 1;"), "");
  EXPECT_EQ(reportsOfBody(
                "struct Open { int n, at[1]; }; if (i < 9) ((global struct Open*)out)->at[i] = 1;"),
            "");
}

TEST_F(Bounds, ForbidReadsOfAWriteOnlyBuffer) {
  std::array<int, 4> values{};
  const MemHandle buffer(clCreateBuffer(context, CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR,
                                        sizeof values, values.data(), nullptr));
  EXPECT_EQ(reportsOf("kernel void k(global int4* a) { a->y = 1; }", {1}, buffer.get()), "");
  EXPECT_THAT(reportsOf("kernel void k(global int* a) { a[1]++; }", {1}, buffer.get()),
              HasSubstr("read of 'a', a CL_MEM_WRITE_ONLY buffer"));
  EXPECT_EQ(read<int>(buffer.get())[1], 2);
}

TEST_F(Bounds, GiveOneReportForASurplusWorkItem) {
  EXPECT_THAT(reportsOfBody("int a = in[i + 1];\nint b = in[i + 1];\nout[i + 1] = a / b;"),
              AllOf(HasSubstr("<source>:2:"), testing::Not(HasSubstr("<source>:3:")),
                    testing::Not(HasSubstr("<source>:4:"))));
}

TEST_F(Bounds, AreReportedWithTheChainOfCalls) {
  EXPECT_THAT(reportsOf("void set(global int* p) { *p = 1; }\n"
                        "void next(global int* p) { set(p + 1); }\n"
                        "kernel void k(global int* a) { next(a); }",
                        {1}, std::vector<int>(1)),
              HasSubstr("in 'set', called at <source>:2:28\n"
                        "  in 'next', called at <source>:3:32\n  in kernel 'k'"));
}

TEST_F(Checked, FindsNothingWrongInTheLevelsOfAnImage) {
  std::vector<float> out(4);
  EXPECT_EQ(reportsOf(R"(
    constant sampler_t s = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    kernel void k(global float* out, image2d_t in) {
      int i = get_global_id(0);
      out[i] = read_imagef(in, s, (float2)0, i).x + get_image_num_mip_levels(in);
    })",
                      {4}, out, makePyramid(*this)),
            "");
  EXPECT_THAT(out, testing::ElementsAre(4, 104, 204, 304));
}

}  // namespace
}  // namespace weft::test
