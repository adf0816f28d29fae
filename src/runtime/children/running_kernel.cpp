#include "runtime/children/running_kernel.h"

#include "runtime/launch/local_size.h"
#include "support/error.h"

namespace weft {
namespace {

// OpenCL C's codes. Only a program that was built with -g gets more than the first two.
int codeForKernel(cl_int error, bool isDetailed) {
  if (error == CL_SUCCESS) return 0;
  if (!isDetailed) return -101;  // CLK_ENQUEUE_FAILURE
  switch (error) {
    case CL_INVALID_EVENT_WAIT_LIST:
    case CL_INVALID_ARG_SIZE:
    case CL_OUT_OF_RESOURCES: return error;
    case CL_OUT_OF_HOST_MEMORY: return -100;             // CLK_EVENT_ALLOCATION_FAILURE
    case CL_INVALID_DEVICE_QUEUE: return -102;           // CLK_INVALID_QUEUE
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return -161;  // CLK_DEVICE_QUEUE_FULL
    default: return -160;                                // CLK_INVALID_NDRANGE
  }
}

}  // namespace

// Nothing may be thrown through generated code.
template <class Work>
cl_int RunningKernel::attempt(const char* function, Work work) noexcept {
  try {
    work();
    return CL_SUCCESS;
  } catch (const Error& error) {
    family_.noteRefusal(function);
    return error.code();
  } catch (...) {
    family_.noteRefusal(function);
    return CL_OUT_OF_RESOURCES;
  }
}

std::optional<NDRange> RunningKernel::checkedRange(const KernelInfo& block,
                                                   const BlockRange& range) {
  return checkedNDRange(block, range.dimensions, range.globalOffset.data(), range.globalSize.data(),
                        range.localSize == Size3{} ? nullptr : range.localSize.data());
}

std::optional<ChildLaunch> RunningKernel::checkedLaunch(const ChildKernel& kernel) const {
  const KernelInfo& block = family_.block(kernel.block);
  KernelArguments arguments(block);
  arguments.setValue(0, kernel.literal);
  for (size_t i = 0; i < kernel.localSizes.size(); ++i) {
    require(kernel.localSizes[i] > 0, CL_INVALID_ARG_SIZE, "size{} is 0", i);
    arguments.setLocal(i + 1, kernel.localSizes[i]);
  }
  arguments.checkLocalMemory(block);
  const std::optional<NDRange> range = checkedRange(block, kernel.range);
  if (!range) return std::nullopt;
  return ChildLaunch{kernel.block, *range, std::move(arguments)};
}

int RunningKernel::enqueue(const ChildOrder& order, const ChildKernel* kernel) noexcept {
  const cl_int error = attempt(kernel ? "enqueue_kernel" : "enqueue_marker", [&] {
    require(order.queue != 0, CL_INVALID_DEVICE_QUEUE,
            "queue is CLK_NULL_QUEUE, as get_default_queue() is until the application creates a "
            "queue with CL_QUEUE_ON_DEVICE_DEFAULT");
    require((order.waitList != nullptr) == (order.waitCount > 0), CL_INVALID_EVENT_WAIT_LIST,
            "event_wait_list must be NULL exactly when num_events_in_wait_list is 0, and it is {}",
            order.waitCount);
    require(kernel || order.waitList, CL_INVALID_EVENT_WAIT_LIST, "event_wait_list is NULL");
    family_.graph().add(completion_, order, kernel ? checkedLaunch(*kernel) : std::nullopt);
  });
  return codeForKernel(error, info_.isForDebugger);
}

uint32_t RunningKernel::askAboutBlock(size_t block, BlockQuestion question, const BlockRange* range,
                                      uint32_t count) noexcept {
  const KernelInfo& info = family_.block(block);
  const size_t most = maxWorkGroupSize(info);
  switch (question) {
    case BlockQuestion::mostWorkItems: return most;
    case BlockQuestion::subGroupSize: return info.subGroupSize;
    case BlockQuestion::mostSubGroups: return mostSubGroups(info);
    case BlockQuestion::workItemsForSubGroups:
      return count <= most / info.subGroupSize ? count * info.subGroupSize : 0;
    case BlockQuestion::subGroupsForRange: break;
  }
  std::optional<NDRange> checked;
  attempt("get_kernel_sub_group_count_for_ndrange", [&] { checked = checkedRange(info, *range); });
  if (!checked) return 0;
  return subGroupsIn(info, checked->localSize);
}

QueueId RunningKernel::defaultQueue() noexcept {
  return reinterpret_cast<QueueId>(family_.defaultQueue());
}

EventId RunningKernel::createEvent() noexcept {
  EventId event = 0;
  attempt("create_user_event", [&] { event = family_.graph().createUserEvent(); });
  return event;
}

bool RunningKernel::isEvent(EventId event) noexcept { return family_.graph().isEvent(event); }

void RunningKernel::addReferences(EventId event, int count) noexcept {
  attempt(count > 0 ? "retain_event" : "release_event",
          [&] { family_.graph().addReferences(event, count); });
}

void RunningKernel::setStatus(EventId event, int status) noexcept {
  attempt("set_user_event_status", [&] { family_.graph().setUserEvent(event, status); });
}

void RunningKernel::captureTimes(EventId event, std::byte* times) noexcept {
  attempt("capture_event_profiling_info", [&] { family_.graph().captureTimes(event, times); });
}

}  // namespace weft
