// How the runtime calls generated code.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// Generated code is the same on Windows as on Linux, and so keeps System V's calling convention.
// This marks the functions that it calls, and those through which it is called.
#ifdef _WIN32
#define WEFT_KERNEL_ABI __attribute__((sysv_abi))
#else
#define WEFT_KERNEL_ABI
#endif

namespace weft {

using Size3 = std::array<size_t, 3>;

// An NDRange as the work-item functions report it. Unused dimensions have size 1 and offset 0.
struct Launch {
  Size3 globalSize;
  Size3 globalOffset;
  Size3 enqueuedLocalSize;
  Size3 localSize;  // Of the groups in this call: smaller at the far edges of a non-uniform range.
  Size3 groupCount;
  uint32_t dimensions;
  size_t localArgumentBytes;
  // For checked mode: see check_abi.h.
  const struct ArgumentExtent* extents;
  class Watcher* watcher;
  // For a kernel that enqueues others: see enqueue_abi.h.
  class KernelInstance* instance;
  // Context::number, by which a thread knows whose data its scratch holds.
  uint64_t context;
};

// The part of a launch that one call runs, counted from zero, without the global offset.
struct Box {
  Size3 begin;
  Size3 end;
};

// `arguments` holds each argument at its ArgumentInfo::offset. `scratch` belongs to the calling
// thread and holds, in order: Variant::scratchBytes for the generated code, the local arguments,
// and scratchMargin bytes. Both are aligned to limits::alignment. The box is never empty.
using KernelEntry = void(WEFT_KERNEL_ABI*)(const std::byte* arguments, const Launch* launch,
                                           const Box* box, std::byte* scratch);

// A packet may read, and write back unchanged, this far beyond either end of a local array.
inline constexpr size_t scratchMargin = 1024;

// A kernel compiled for one kind of launch.
struct Variant {
  enum class Unit { workGroup, workItem };

  KernelEntry entry;
  size_t scratchBytes;  // A multiple of limits::alignment.
  Unit unit;            // What a Box counts. A kernel that cannot see its group runs by work-item.
  Size3 grain;          // Boxes cut at multiples of this keep the lanes full. Any cut is correct.
  size_t stackBytes;    // The most that its own frames take, which is mostly spilled registers.
  // A work-group may wait for an earlier one, for another kernel or for the host.
  bool waits;
  // It refers to nothing outside itself, so it calls no function of the driver or of a library.
  bool isSelfContained;
  // It is to run with denormal operands and results counting as zero.
  bool flushesDenormals;
};

}  // namespace weft
