// Keeps the application's floating-point state and the driver's arithmetic apart.
#pragma once

#include "support/processor.h"

namespace weft {

// While it lives, its thread rounds to nearest, keeps denormals and masks every trap. Afterwards
// the modes and the status flags are as they were.
class DefaultFloatState {
 public:
  DefaultFloatState() {
    if (!host_.hasDefaultModes()) processor::setFloatState({});
  }
  ~DefaultFloatState() {
    if (processor::floatState() != host_) processor::setFloatState(host_);
  }
  DefaultFloatState(const DefaultFloatState&) = delete;
  DefaultFloatState& operator=(const DefaultFloatState&) = delete;

 private:
  processor::FloatState host_ = processor::floatState();
};

}  // namespace weft
