// What a context has of the graphics API that it was created from: a share group of GL, or devices
// of Direct3D.
#pragma once

#include "runtime/sharing/implicit_sync.h"

namespace weft::sharing {

class GraphicsContext {
 public:
  virtual ~GraphicsContext() = default;

  ImplicitSync& implicitSync() { return implicitSync_; }

 private:
  ImplicitSync implicitSync_;
};

}  // namespace weft::sharing
