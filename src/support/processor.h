// What the driver itself needs of the processor, beyond standard C++. The header for each
// architecture defines all of this. Its like for generated code is
// compiler/target/instruction_set.h.
#pragma once

#include <cstddef>
#include <cstdint>

#include "support/cpu_level.h"

namespace weft::processor {

// By its feature bits.
inline CpuLevel level();
// Whether it has AVX-512's VBMI2 and VNNI, which shift and multiply short integers.
inline bool hasByteExtensions();
// The PCI id of its maker, or zero.
inline uint32_t vendorId();

// For each round of a busy wait.
inline void relax();
// For a thread that is about to run code that another has written.
inline void seeNewCode();

// The calling thread's floating-point modes and status flags.
struct FloatState;
// Generated code and the driver's own arithmetic use only the vector unit. The C library also uses
// the x87 unit, whose state is slow to read.
enum class FloatUnits { vector, all };
inline FloatState floatState(FloatUnits units = FloatUnits::all);
inline void setFloatState(FloatState state, FloatUnits units = FloatUnits::all);
// Whether the vector unit takes denormal operands and results of `float` and `double` for zero.
inline void setFlushingDenormals(bool flushes);

// A copy that does not read its target into the cache, where that gains anything. Other threads
// see it only after fenceStreams.
inline bool canStream();
inline void streamBytes(std::byte* target, const std::byte* source, size_t size);
inline void fenceStreams();

}  // namespace weft::processor

#ifdef __aarch64__
#include "support/processor/aarch64.h"
#else
#include "support/processor/x86_64.h"
#endif
