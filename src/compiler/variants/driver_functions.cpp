#include "compiler/variants/driver_functions.h"

#include "compiler/instrument/debug_stop.h"
#include "compiler/ir/primitives.h"
#include "support/check_abi.h"
#include "support/enqueue_abi.h"
#include "support/kernel_printf.h"
#include "support/pipe_ring.h"

namespace weft {
namespace {

int enqueueKernel(KernelInstance* instance, QueueId queue, const BlockRange* range,
                  uint32_t waitCount, const EventId* waitList, EventId* event, size_t block,
                  const std::byte* literal, uint32_t localCount, const size_t* localSizes) {
  const ChildKernel kernel = {block, *range, literal, {localSizes, localCount}};
  return instance->enqueue({queue, waitCount, waitList, event}, &kernel);
}

int enqueueMarker(KernelInstance* instance, QueueId queue, uint32_t waitCount,
                  const EventId* waitList, EventId* event) {
  return instance->enqueue({queue, waitCount, waitList, event}, nullptr);
}

int isEvent(KernelInstance* instance, EventId event) { return instance->isEvent(event); }

// A plain function that calls the method on its first argument.
template <auto method, class Result, class... Parameters>
auto* plainForm(Result (KernelInstance::*)(Parameters...) noexcept) {
  return +[](KernelInstance* instance, Parameters... arguments) {
    return (instance->*method)(arguments...);
  };
}

}  // namespace

std::map<std::string, void*> driverFunctions() {
  std::map<std::string, void*> functions;
  const auto add = [&](Primitive primitive, auto* function, const std::string& member = "") {
    functions[nameOf(primitive).str() + member] = reinterpret_cast<void*>(function);
  };
  add(Primitive::printf, kernelPrintf);

  add(Primitive::checkLookUp, checkLookUp);
  add(Primitive::checkReport, checkRefused, "refused");
  add(Primitive::checkReport, checkFaulted, "fault");
  add(Primitive::checkReport, checkLooped, "loop");
  add(Primitive::checkLookUp, checkLocalFlags, ".flags");
  add(Primitive::checkNote, checkAccessedInLanes, "access.packet");
  add(Primitive::checkNote, checkBarrierInLanes, "barrier.packet");
  add(Primitive::checkNote, checkCopy, "copy");
  add(Primitive::checkNote, checkWait, "wait");
  add(Primitive::checkNote, checkAccessed, "access");
  add(Primitive::checkNote, checkBarrier, "barrier");
  add(Primitive::checkNote, takeStopRequest, "stop");

  add(Primitive::pipe, PipeRing::reserveRead, "reserve.read");
  add(Primitive::pipe, PipeRing::reserveWrite, "reserve.write");
  for (const std::string end : {".read", ".write"}) {
    add(Primitive::pipe, PipeRing::packet, "packet" + end);
    add(Primitive::pipe, PipeRing::commit, "commit" + end);
    add(Primitive::pipe, PipeRing::count, "count" + end);
    add(Primitive::pipe, PipeRing::capacity, "capacity" + end);
  }

#define WEFT_METHOD(name) plainForm<&KernelInstance::name>(&KernelInstance::name)
  add(Primitive::deviceQueue, enqueueKernel, "enqueue_kernel");
  add(Primitive::deviceQueue, enqueueMarker, "enqueue_marker");
  add(Primitive::deviceQueue, WEFT_METHOD(askAboutBlock), "ask_about_block");
  add(Primitive::deviceQueue, WEFT_METHOD(defaultQueue), "default_queue");
  add(Primitive::deviceQueue, WEFT_METHOD(createEvent), "create_event");
  add(Primitive::deviceQueue, isEvent, "is_event");
  add(Primitive::deviceQueue, WEFT_METHOD(addReferences), "add_event_references");
  add(Primitive::deviceQueue, WEFT_METHOD(setStatus), "set_event_status");
  add(Primitive::deviceQueue, WEFT_METHOD(captureTimes), "capture_event_times");
#undef WEFT_METHOD
  return functions;
}

}  // namespace weft
