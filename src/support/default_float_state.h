// Keeps the application's floating-point state and the driver's arithmetic apart.
#pragma once

#include "support/processor.h"

namespace weft {

// While it lives, its thread rounds to nearest, keeps denormals and masks every trap. Afterwards
// the modes and the status flags are as they were.
class DefaultFloatState {
 public:
  explicit DefaultFloatState(processor::FloatUnits units = processor::FloatUnits::all)
      : units_(units) {
    if (!host_.hasDefaultModes()) processor::setFloatState({}, units_);
  }
  ~DefaultFloatState() {
    if (processor::floatState(units_) != host_) processor::setFloatState(host_, units_);
  }
  DefaultFloatState(const DefaultFloatState&) = delete;
  DefaultFloatState& operator=(const DefaultFloatState&) = delete;

 private:
  processor::FloatUnits units_;
  processor::FloatState host_ = processor::floatState(units_);
};

}  // namespace weft
