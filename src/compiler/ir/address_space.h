// The address spaces of spir64. Kernels keep them on the host, where all share one flat space.
#pragma once

namespace weft {

enum AddressSpace : unsigned {
  privateSpace = 0,
  globalSpace = 1,
  constantSpace = 2,
  localSpace = 3,
  genericSpace = 4,
  // Weft's own: private values in scratch, with those of neighbouring lanes side by side.
  laneSpace = 5,
};

}  // namespace weft
