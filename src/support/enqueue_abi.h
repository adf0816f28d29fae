// What generated code asks of the runtime for device-side enqueue.
#pragma once

#include <span>

#include "support/kernel_abi.h"

namespace weft {

// OpenCL C's ndrange_t. A local size of zeros leaves the choice to the driver.
struct BlockRange {
  uint32_t dimensions;
  Size3 globalOffset;
  Size3 globalSize;
  Size3 localSize;
};

// A queue_t and a clk_event_t. Zero is no queue, and no event.
using QueueId = uint64_t;
using EventId = uint64_t;

// What enqueue_kernel and enqueue_marker both take.
struct ChildOrder {
  QueueId queue;
  uint32_t waitCount;
  const EventId* waitList;
  EventId* event;
};

struct ChildKernel {
  size_t block;  // An index of PortableProgram::blocks.
  const BlockRange& range;
  const std::byte* literal;
  std::span<const size_t> localSizes;
};

enum class BlockQuestion : uint32_t {
  mostWorkItems,
  subGroupSize,
  mostSubGroups,
  subGroupsForRange,
  workItemsForSubGroups,
};

// A kernel while it runs. Work-items call it from any thread, and with any values.
class KernelInstance {
 public:
  // A marker if `kernel` is null. Returns one of OpenCL C's CLK_* codes.
  virtual int enqueue(const ChildOrder& order, const ChildKernel* kernel) noexcept = 0;
  // `range` and `count` serve the last two questions.
  virtual uint32_t askAboutBlock(size_t block, BlockQuestion question, const BlockRange* range,
                                 uint32_t count) noexcept = 0;
  virtual QueueId defaultQueue() noexcept = 0;
  virtual EventId createEvent() noexcept = 0;
  virtual bool isEvent(EventId event) noexcept = 0;
  virtual void addReferences(EventId event, int count) noexcept = 0;
  virtual void setStatus(EventId event, int status) noexcept = 0;
  virtual void captureTimes(EventId event, std::byte* times) noexcept = 0;

 protected:
  ~KernelInstance() = default;
};

}  // namespace weft
