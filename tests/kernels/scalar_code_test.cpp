// A launch of one work-item runs scalar code, whose loops must keep their order and their bits.
#include <cmath>
#include <numeric>

#include "support/fixture.h"

namespace weft::test {
namespace {

using ScalarCode = Fixture;

// A sum of these depends on its order.
std::vector<float> unevenNumbers(size_t count) {
  std::vector<float> numbers(count);
  for (size_t i = 0; i < count; ++i) numbers[i] = std::ldexp(1.0F / (1 + i % 13), i * 7 % 19);
  return numbers;
}

TEST_F(ScalarCode, SumsRowsOfAnyLengths) {
  std::vector<int> starts = {0};
  for (const int length : {40, 90, 90, 40, 0, 70, 70, 0, 25, 25, 24, 60, 3, 100, 100, 50})
    starts.push_back(starts.back() + length);
  const std::vector<float> values = unevenNumbers(starts.back());
  std::vector<float> sums = unevenNumbers(starts.size() - 1);
  std::vector<float> expected = sums;
  for (size_t row = 0; row < sums.size(); ++row)
    expected[row] =
        std::accumulate(values.begin() + starts[row], values.begin() + starts[row + 1], sums[row]);
  run(R"(
        kernel void test(global float* sums, global int* starts, global float* values, int rows) {
          for (int row = 0; row < rows; ++row)
            for (int i = starts[row]; i < starts[row + 1]; ++i) sums[row] += values[i];
        })",
      {1}, sums, starts, values, static_cast<int>(sums.size()));
  EXPECT_EQ(sums, expected);
}

TEST_F(ScalarCode, LetsARowReadTheSumOfTheLast) {
  constexpr int length = 40;
  std::vector<float> values = unevenNumbers(length + 9);
  std::vector<float> expected = values;
  for (auto row = expected.begin() + length; row != expected.end(); ++row)
    *row = std::accumulate(std::reverse_iterator(row), std::reverse_iterator(row - length), 0.0F);
  run(R"(
        kernel void test(global float* values, int length, int end) {
          for (int row = length; row < end; ++row) {
            float sum = 0;
            for (int i = 1; i <= length; ++i) sum += values[row - i];
            values[row] = sum;
          }
        })",
      {1}, values, length, static_cast<int>(values.size()));
  EXPECT_EQ(values, expected);
}

TEST_F(ScalarCode, KeepsTheOrderOfASumThatAsksForVectors) {
  std::vector<float> values = unevenNumbers(300);
  const float expected = 2 * std::accumulate(values.begin(), values.end(), 0.0F);
  run(R"(
        kernel void test(global float* values, int count) {
          for (int i = 0; i < count; ++i) values[i] *= 2;
          float sum = 0;
          #pragma clang loop vectorize(enable)
          for (int i = 0; i < count; ++i) sum += values[i];
          values[0] = sum;
        })",
      {1}, values, static_cast<int>(values.size()));
  EXPECT_EQ(values[0], expected);
}

// The first trips skip the access, so their indices say nothing about those of the later ones.
TEST_F(ScalarCode, FollowsAnIndexThatWrapsIntoItsBuffer) {
  std::vector<cl_uint> values(100);
  std::vector<cl_uint> expected(values.size());
  std::iota(expected.begin(), expected.end(), 50);
  run(R"(
        kernel void test(global uint* values, uint first, uint count) {
          for (uint i = 0; i < 50 + count; ++i)
            if (first + i < count) values[first + i] = i;
        })",
      {1}, values, static_cast<cl_uint>(-50), static_cast<cl_uint>(values.size()));
  EXPECT_EQ(values, expected);
}

}  // namespace
}  // namespace weft::test
