// Kernels whose work-items follow chains through tables, and so take turns in scalar registers.
#include <numeric>

#include "support/fixture.h"

namespace weft::test {
namespace {

using LookUps = Fixture;

constexpr int steps = 50;

template <class Table>
unsigned walk(unsigned x, const Table& table) {
  for (int i = 0; i < steps; ++i) x = table(x & 255) ^ x >> 8;
  return x;
}

std::vector<unsigned> seeds(size_t count) {
  std::vector<unsigned> values(count);
  std::iota(values.begin(), values.end(), 0x9e3779b9);
  return values;
}

TEST_F(LookUps, GiveEachGroupOfOneItsOwnLocalTable) {
  const KernelHandle kernel = buildKernel(R"(
    kernel void test(global uint* a, int n) {
      local uint table[256];
      uint x = a[get_group_id(0)];
      for (int i = 0; i < 256; i++) table[i] = x * i;
      for (int i = 0; i < n; i++) x = table[x & 255] ^ x >> 8;
      a[get_group_id(0)] = x + (to_local((uint*)table + x % 256) ? 0 : 1);
    })");
  for (const size_t count : {1, 5, 1001}) {
    const std::vector<unsigned> in = seeds(count);
    std::vector<unsigned> out = in;
    run(kernel.get(), {count, 1}, out, steps);
    for (size_t i = 0; i < count; ++i)
      ASSERT_EQ(out[i], walk(in[i], [&](unsigned place) { return in[i] * place; })) << i;
  }
}

TEST_F(LookUps, ShareATableAcrossABarrier) {
  constexpr unsigned groupSize = 37;
  const std::vector<unsigned> in = seeds(size_t{3} * groupSize);
  std::vector<unsigned> out = in;
  run(R"(
    kernel void test(global uint* a, int n) {
      local uint table[37 * 7];
      uint x = a[get_global_id(0)];
      for (int i = 0; i < 7; i++) table[get_local_id(0) * 7 + i] = 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      table[get_local_id(0)] = x;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int i = 0; i < n; i++) x = table[x & 255] ^ x >> 8;
      a[get_global_id(0)] = x;
    })",
      {in.size(), groupSize}, out, steps);
  for (size_t i = 0; i < in.size(); ++i) {
    const auto table = [&](unsigned place) {
      return place < groupSize ? in[i - i % groupSize + place] : 0;
    };
    ASSERT_EQ(out[i], walk(in[i], table)) << i;
  }
}

}  // namespace
}  // namespace weft::test
