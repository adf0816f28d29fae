#include "tools/offline/supposed_launch.h"

namespace weft {

VariantKey keyFor(const KernelInfo& kernel, const SupposedLaunch& supposed) {
  Launch launch{};
  launch.globalSize = supposed.globalSize;
  launch.localSize = launch.enqueuedLocalSize = supposed.localSize;
  for (unsigned i = 0; i < 3; ++i)
    launch.groupCount[i] = llvm::divideCeil(launch.globalSize[i], launch.localSize[i]);
  const bool isUsual = !supposed.hasLargeBuffers;
  VariantKey key = keyFor(
      kernel,
      VariantRequest{launch, isUsual, supposed.imageWords, isUsual, supposed.streamableBuffers},
      supposed.waits);
  key.outgrowsCaches = supposed.outgrowsCaches;
  key.smallArguments = supposed.smallArguments;
  return key;
}

}  // namespace weft
