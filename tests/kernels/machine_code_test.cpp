// How a kernel's machine code is linked, mapped and unmapped.

#include <cmath>
#include <fstream>

#include "support/fixture.h"

#ifdef _WIN32
#include <windows.h>
#endif

namespace weft::test {
namespace {

using MachineCode = Fixture;

struct CodePages {
  size_t bytes = 0;
  bool anyWritable = false;
};

// The executable memory of the process that no file backs.
CodePages codePages() {
  CodePages pages;
#ifdef _WIN32
  MEMORY_BASIC_INFORMATION region;
  for (const char* at = nullptr; VirtualQuery(at, &region, sizeof region);
       at += region.RegionSize) {
    if (region.Type != MEM_PRIVATE ||
        !(region.Protect & (PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE)))
      continue;
    pages.bytes += region.RegionSize;
    pages.anyWritable |= region.Protect == PAGE_EXECUTE_READWRITE;
  }
#else
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    const std::string permissions = line.substr(line.find(' ') + 1, 4);
    if (permissions[2] != 'x' || line.find_first_of("/[") != std::string::npos) continue;
    pages.bytes +=
        std::stoul(line.substr(line.find('-') + 1), nullptr, 16) - std::stoul(line, nullptr, 16);
    pages.anyWritable |= permissions[1] == 'w';
  }
#endif
  return pages;
}

TEST_F(MachineCode, IsReadOnlyAndGoesWithItsProgram) {
  const size_t before = codePages().bytes;
  {
    const KernelHandle kernel = buildKernel("kernel void f(global float* a) { *a = cbrt(*a); }");
    std::vector<float> value = {27};
    run(kernel.get(), {1}, value);
    EXPECT_EQ(value[0], 3);
    EXPECT_GT(codePages().bytes, before);
    EXPECT_FALSE(codePages().anyWritable);
  }
  ASSERT_OK(clFinish(queue.get()));
  EXPECT_LE(codePages().bytes, before);
}

TEST_F(MachineCode, ReachesWhatTheBackendCalls) {
  std::vector<double> values = {0.5, 7, 2, 0.1};
  run(R"(
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void f(global double* a) {
      a[0] = __builtin_sinf(a[0]);
      a[1] = __builtin_fmod(a[1], a[2]);
      a[2] = __builtin_pow(a[2], a[3]);
      a[3] = (half)a[3];
    })",
      {1}, values);
  EXPECT_THAT(values, testing::ElementsAre(std::sin(0.5F), 1, std::pow(2, 0.1), 0x1.998p-4));
}

TEST_F(MachineCode, ThatCannotBeGeneratedFailsOnlyItsLaunch) {
  const KernelHandle kernel = buildKernel(R"(
    kernel void f(global int* a) {
      int x[60 << 20], y[60 << 20], z[60 << 20];
      x[*a] = y[*a] = z[*a] = 1;
      *a = x[a[1]] + y[a[1]] + z[a[1]];
    })");
  std::vector<int> value = {4};
  EXPECT_ANY_THROW(run(kernel.get(), {1}, value));
  EXPECT_THAT(lastMessage(), testing::HasSubstr("no code can be generated for kernel 'f'"));

  run(R"(int twice(int x) { return 2 * x; }
         int doubled(int) __attribute__((alias("twice")));
         kernel void f(global int* a) { *a = doubled(*a); })",
      {1}, value);
  EXPECT_EQ(value[0], 8);
}

}  // namespace
}  // namespace weft::test
