#include "compiler/variant_key.h"

#include <algorithm>
#include <bit>

#include "compiler/executable.h"

namespace weft {

VariantKey keyFor(const KernelInfo& kernel, const VariantRequest& request) {
  const Launch& launch = request.launch;
  VariantKey key;
  key.hasSmallBuffers = request.hasSmallBuffers;
  key.imageWords.assign(request.imageWords.begin(), request.imageWords.end());
  for (unsigned i = 0; i < 3; ++i)
    key.hasSmallIds &= launch.globalOffset[i] < smallIndexLimit &&
                       launch.globalSize[i] <= smallIndexLimit - launch.globalOffset[i];

  if (kernel.seesGroups) {
    key.groupCapacity = launch.localSize[0] * launch.localSize[1] * launch.localSize[2];
    if (launch.localSize == launch.enqueuedLocalSize) {
      key.localSize = launch.localSize;
    } else {
      key.groupCapacity = std::bit_ceil(launch.enqueuedLocalSize[0] * launch.enqueuedLocalSize[1] *
                                        launch.enqueuedLocalSize[2]);
    }
  } else if (launch.globalSize[1] >= 4) {
    key.hasRows = true;
    key.rowLength = launch.globalSize[0] < 4
                        ? 1
                        : std::min<size_t>(std::bit_floor(launch.globalSize[0]), key.rowLength);
  }
  return key;
}

VariantKey generalized(VariantKey key) {
  key.localSize.reset();
  key.groupCapacity = std::bit_ceil(key.groupCapacity);
  key.imageWords.clear();
  return key;
}

}  // namespace weft
