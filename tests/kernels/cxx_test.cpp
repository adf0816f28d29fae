// C++ for OpenCL.
#include "support/fixture.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

class Cxx : public Fixture {
 protected:
  std::vector<int> resultsOf(size_t items, const std::string& source,
                             const std::string& options = "-cl-std=CLC++") {
    std::vector<int> results(items);
    run(buildKernel(source, options).get(), {items}, results);
    return results;
  }
};

TEST_F(Cxx, HasItsOwnVersionMacro) {
  const std::string source = R"(
    #ifndef __OPENCL_C_VERSION__
    kernel void k(global int* a) { *a = __OPENCL_CPP_VERSION__; }
    #endif)";
  EXPECT_THAT(resultsOf(1, source), ElementsAre(100));
  EXPECT_THAT(resultsOf(1, source, "-cl-std=CLC++2021"), ElementsAre(202100));
}

TEST_F(Cxx, InitialisesAStaticOnce) {
  // With a collective, work-items keep their lanes while they wait.
  for (const std::string one : {"1", "sub_group_reduce_max(1)", "work_group_reduce_max(1)"})
    EXPECT_THAT(resultsOf(4096, R"(
      global int calls;
      struct Table {
        int values[500];
        Table() {
          const int call = atomic_inc(&calls) + 1;
          for (int& value : values) value = 7 * call;
        }
      };
      int lookUp(int i) {
        static Table table;
        return table.values[i];
      }
      kernel void k(global int* a) {
        static int nested = lookUp(0) + atomic_inc(&calls);
        a[get_global_id(0)] = (nested + lookUp(499 - get_global_id(0) % 500)) * )" +
                                    one + ";}"),
                testing::Each(15))
        << one;
}

TEST_F(Cxx, RunsClassesTemplatesAndLambdas) {
  EXPECT_THAT(resultsOf(3, R"(
    namespace shapes {
    template <class T> struct Square {
      T side;
      T unit = clamp(7, 0, 2);
      T area() const;
    };
    template <class T> T Square<T>::area() const { return unit * side * side; }
    }
    struct Counter {
      int& count;
      ~Counter();
    };
    Counter::~Counter() { count += work_group_reduce_mul(1); }
    kernel void k(global int* a) {
      int total = 0;
      auto add = [&](auto shape) { Counter counter{total}; total += shape.area(); };
      add(shapes::Square<int>{int(get_global_id(0))});
      a[get_global_id(0)] = total;
    })"),
              ElementsAre(1, 3, 9));
}

TEST_F(Cxx, OverloadsBuiltIns) {
  EXPECT_THAT(resultsOf(1, R"(
    struct Box { int size; };
    Box max(Box a, Box b) { return {max(a.size, b.size)}; }
    kernel void k(global int* a) { *a = max(Box{3}, Box{*a}).size + max(*a, 10); })"),
              ElementsAre(13));
}

TEST_F(Cxx, ConstructsProgramScopeObjectsOnceAndInOrder) {
  const ProgramHandle program = buildProgram(R"(
    struct Table {
      Table(int step) { for (int i = 0; i < 4; ++i) values[i] = popcount(i) * step; }
      ~Table() { values[0] = -1; }
      int values[4];
    };
    Table first(5), second(first.values[3]);
    kernel void k(global int* a) { a[get_global_id(0)] = second.values[get_global_id(0)]++; })",
                                             "-cl-std=CLC++2021");
  EXPECT_EQ(info<std::string>(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "k");
  const KernelHandle kernel = create(clCreateKernel, program, "k");
  std::vector<int> values(4);
  run(kernel.get(), {4}, values);
  run(kernel.get(), {4}, values);
  EXPECT_THAT(values, ElementsAre(1, 11, 11, 21));
}

}  // namespace
}  // namespace weft::test
