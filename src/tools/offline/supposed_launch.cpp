#include "tools/offline/supposed_launch.h"

#include "support/error.h"

namespace weft {

VariantKey keyFor(const KernelInfo& kernel, const SupposedLaunch& supposed) {
  Launch launch{};
  launch.globalSize = supposed.globalSize;
  launch.localSize = launch.enqueuedLocalSize = supposed.localSize;
  for (unsigned i = 0; i < 3; ++i)
    launch.groupCount[i] = llvm::divideCeil(launch.globalSize[i], launch.localSize[i]);
  const bool isUsual = !supposed.hasLargeBuffers;
  return keyFor(
      kernel, VariantRequest{launch, isUsual, supposed.imageWords, isUsual, supposed.vastBuffers});
}

size_t findKernel(const PortableProgram& program, std::string_view name) {
  require(!program.kernels.empty(), CL_INVALID_KERNEL_NAME, "the program has no kernel");
  std::string names;
  for (const auto [index, kernel] : llvm::enumerate(program.kernels)) {
    if (name.empty() || kernel.name == name) return index;
    names += " " + kernel.name;
  }
  fail(CL_INVALID_KERNEL_NAME, "the program has no kernel '{}'; its kernels are{}", name, names);
}

}  // namespace weft
