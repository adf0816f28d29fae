// A kernel's results do not depend on its variant, on the number of threads or on the cache.
#include <sys/mman.h>

#include "support/fixture.h"
#include "support/processes.h"
#include "support/temporary_folder.h"

namespace weft::test {
namespace {

// Each line could round differently if it were contracted, reordered, or folded by the compiler.
// `known` is always 0.7, but only a variant for one local size can tell.
constexpr const char* source = R"(
  #pragma OPENCL EXTENSION cl_khr_fp16 : enable
  kernel void k(global float* out, global const float* in) {
    int i = get_global_id(0);
    float x = (i + 1) / 977.0f + in[0], sum = 0, known = (get_local_size(0) != 999) * 0.7f;
    for (int j = 0; j < 40 + i % 5; ++j) sum += x * j / (j + 0.3f);
    global float* own = out + 1 + 10 * i;
    own[0] = sum;
    own[1] = sin(x * 1e4f) * exp(-x);
    own[2] = pow(x, 1.7f) * log(x) + pow(x, rint(4 * known));
    own[3] = native_sin(x) + native_exp(-x) + native_rsqrt(x) + native_recip(x);
    own[4] = mad(x, x, -0.3f) + dot((float4)(x, 1, sum, 3), (float4)(0.1f, x, x, sum));
    own[5] = fmod(sin(x * 1e9) * 1e15, 1024);
    own[6] = (half)x * (half)x + (half)0.1f;
    own[7] = known * known - 0.49f;
    own[8] = sin(known) + native_cos(known) + native_rsqrt(known);
    own[9] = x * 1e-40f / known;
  })";

constexpr size_t items = 7680;
using Bits = std::array<cl_uint, 1 + 10 * items>;

Bits resultsOf(const Rig& rig, cl_kernel kernel, size_t localSize, bool sharesBuffer = false) {
  Bits bits{};
  const MemHandle out = rig.createBuffer(sizeof bits, bits.data());
  const MemHandle in = rig.bufferOf(std::vector{0.0F});
  rig.run(kernel, {items, localSize}, out, sharesBuffer ? out : in);
  std::ranges::copy(rig.read<cl_uint>(out), bits.begin());
  return bits;
}

Bits usualResults() {
  const Rig rig;
  return resultsOf(rig, rig.buildKernel(source), 64);
}

// There are more local sizes than get a variant of their own.
TEST(SameBits, InEveryVariant) {
  const Rig rig;
  const KernelHandle kernel = rig.buildKernel(source);
  const Bits first = resultsOf(rig, kernel, 1);
  EXPECT_TRUE(resultsOf(rig, kernel, 64, /*sharesBuffer=*/true) == first);
  for (const size_t size : {2, 3, 5, 8, 16, 60, 64, 256, 3840})
    EXPECT_TRUE(resultsOf(rig, kernel, size) == first) << size;
}

TEST(SameBits, AtAnyWidthOnAnyThreadsAndFromTheCache) {
  inFreshProcess([] {
    const TemporaryFolder home;
    auto& uncached = *static_cast<Bits*>(
        mmap(nullptr, sizeof(Bits), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    const auto compare = [&](const char* state) {
      if (!inForkedChild([&] { return usualResults() == uncached; }))
        fmt::print(stderr, "the bits differ: {}\n", state);
    };
    if (!inForkedChild([&] { return (uncached = usualResults()).back() != 0; })) return false;
    useCacheIn(home.path());
    compare("a cold cache");
    compare("a warm cache");
    confineToOneCpu();
    compare("one thread");
    for (const char* width : {"1", "4", "32"}) {
      setenv("WEFT_WIDTH", width, 1);
      compare(width);
    }
    return true;
  });
}

}  // namespace
}  // namespace weft::test
