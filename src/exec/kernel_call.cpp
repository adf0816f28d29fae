#include "exec/kernel_call.h"

#include <optional>

#include "exec/scratch.h"
#include "os/call_on_stack.h"
#include "os/sampling.h"
#include "support/error.h"
#include "support/processor.h"
#include "support/sanitizers.h"
#include "support/sizes.h"
#include "support/system.h"

namespace weft {
namespace {

// The calling thread may be the application's, with a stack of any size. Code that needs more than
// a library call might, gets a stack of its own at the end of scratch. Windows grows a stack
// through a guard page, which generated code must not step over, since it has no probes.
constexpr size_t mostOfCallersStack = size_t{isWindows ? 2 : 4} << 10;
// For the driver's functions that it calls, and for the application's signal handlers.
constexpr size_t stackReserve = size_t{256} << 10;

bool needsOwnStack(const KernelCall& call) { return call.variant.stackBytes > mostOfCallersStack; }

size_t bytesFor(const KernelCall& call) {
  const size_t variables = call.variant.scratchBytes + call.launch.localArgumentBytes;
  if (!needsOwnStack(call)) return variables;
  return roundUp(variables + scratchMargin + stackReserve + call.variant.stackBytes, size_t{16});
}

}  // namespace

bool KernelCall::reserveMemory() const {
  return threadScratch(bytesFor(*this), launch.context) != nullptr;
}

WEFT_CALLS_GENERATED_CODE bool KernelCall::run(const Box& part) const {
  processor::seeNewCode();
  const size_t bytes = bytesFor(*this);
  std::byte* scratch = threadScratch(bytes, launch.context);
  if (!scratch) return false;
  std::optional<ScopedSampling> sampling;
  if (hasSampledCode.load(std::memory_order_relaxed)) [[unlikely]]
    sampling.emplace(reinterpret_cast<const void*>(variant.entry),
                     needsOwnStack(*this) ? scratch + bytes : __builtin_frame_address(0));
  // The callers have set the default state, and the driver's own arithmetic needs that back.
  if (variant.flushesDenormals) processor::setFlushingDenormals(true);
  if (needsOwnStack(*this))
    weftCallOnStack(arguments, &launch, &part, scratch, variant.entry, scratch + bytes);
  else
    variant.entry(arguments, &launch, &part, scratch);
  if (variant.flushesDenormals) processor::setFlushingDenormals(false);
  return true;
}

void KernelCall::releaseMemory() const {
  if (bytesFor(*this) > largestKeptScratch) freeThreadScratch();
}

void KernelCall::failForMemory() const {
  fail(CL_OUT_OF_RESOURCES, "there is no memory for {} bytes of local and private variables",
       bytesFor(*this));
}

}  // namespace weft
