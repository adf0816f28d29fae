// A floating-point environment that no kernel may inherit.
#pragma once

#include "support/processor.h"

namespace weft::test {

// Rounds up, flushes denormals and traps on everything, if the processor can.
inline processor::FloatState setHostileFloatState() {
#ifdef __aarch64__
  processor::setFloatState({.fpcr = 1U << 24 | 1U << 22 | 0x9f00});
#else
  processor::setFloatState({.mxcsr = _MM_ROUND_UP | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON,
                            .x87Control = 0x840});  // Also with the precision of a float.
#endif
  return processor::floatState();
}

}  // namespace weft::test
