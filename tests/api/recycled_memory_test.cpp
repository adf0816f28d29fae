// What a context can see of the memory that another has freed.
#include "support/fixture.h"

namespace weft::test {
namespace {

constexpr size_t bytes = size_t{1} << 20;
constexpr char secret = 'S';

class RecycledMemory : public Fixture {
 protected:
  void SetUp() override { other_.bufferOf(std::vector(bytes + 1, secret)); }

  static bool holdsSecret(const void* start) { return std::memchr(start, secret, bytes); }

 private:
  Rig other_;
};

TEST_F(RecycledMemory, OfAnotherContextIsNotInABuffer) {
  EXPECT_FALSE(holdsSecret(read<char>(createBuffer(bytes)).data()));
}

TEST_F(RecycledMemory, OfAnotherContextIsNotInSharedMemory) {
  EXPECT_FALSE(holdsSecret(clSVMAlloc(context, 0, bytes, 0)));
}

TEST_F(RecycledMemory, OfAnotherContextIsNotInOneOfManyBuffers) {
  const Rig owner;
  std::vector<MemHandle> buffers(40);
  for (MemHandle& buffer : buffers) buffer = owner.bufferOf(std::vector(bytes, secret));
  buffers.pop_back();
  EXPECT_FALSE(holdsSecret(read<char>(createBuffer(bytes)).data()));
}

TEST_F(RecycledMemory, OfAContextThatHasEndedIsNotInUnifiedMemory) {
  {
    const Rig ended;
    std::memset(clSVMAlloc(ended.context, 0, bytes, 0), secret, bytes);
  }
  EXPECT_FALSE(holdsSecret(create(clHostMemAllocINTEL, context, nullptr, bytes, 0)));
}

// One group, so that the calling thread runs both kernels.
TEST_F(RecycledMemory, OfAnotherContextIsNotInLocalMemory) {
  const std::string source = R"(
    kernel void swap(global int* values, volatile local int* tile) {
      for (int i = get_local_id(0); i < 1024; i += 64) values[i] = atomic_xchg(tile + i, values[i]);
    })";
  std::vector<int> values(1024, 77);
  Rig().run(source, {64, 64}, values, LocalBytes{4096});
  run(source, {64, 64}, values, LocalBytes{4096});
  EXPECT_THAT(values, testing::Not(testing::Contains(77)));
}

}  // namespace
}  // namespace weft::test
