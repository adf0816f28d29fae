#include "compiler/variants/driver_functions.h"

#include "compiler/instrument/debug_stop.h"
#include "compiler/ir/primitives.h"
#include "compiler/target/for_kernels.h"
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

template <auto method, class Result, class... Parameters>
Result callMethod(KernelInstance* instance, Parameters... arguments) {
  return (instance->*method)(arguments...);
}

// A plain function that calls the method on its first argument.
template <auto method, class Result, class... Parameters>
constexpr auto* plainForm(Result (KernelInstance::*)(Parameters...) noexcept) {
  return callMethod<method, Result, Parameters...>;
}

}  // namespace

std::map<std::string, void*> driverFunctions() {
  std::map<std::string, void*> functions;
  const auto add = [&](Primitive primitive, KernelImport function, const std::string& member = "") {
    functions[nameOf(primitive).str() + member] = function.address;
  };
  add(Primitive::printf, forKernels<kernelPrintf>());

  add(Primitive::checkLookUp, forKernels<checkLookUp>());
  add(Primitive::checkReport, forKernels<checkRefused>(), "refused");
  add(Primitive::checkReport, forKernels<checkFaulted>(), "fault");
  add(Primitive::checkReport, forKernels<checkLooped>(), "loop");
  add(Primitive::checkLookUp, forKernels<checkLocalFlags>(), ".flags");
  add(Primitive::checkNote, forKernels<checkAccessedInLanes>(), "access.packet");
  add(Primitive::checkNote, forKernels<checkBarrierInLanes>(), "barrier.packet");
  add(Primitive::checkNote, forKernels<checkCopy>(), "copy");
  add(Primitive::checkNote, forKernels<checkWait>(), "wait");
  add(Primitive::checkNote, forKernels<checkAccessed>(), "access");
  add(Primitive::checkNote, forKernels<checkBarrier>(), "barrier");
  add(Primitive::checkNote, forKernels<takeStopRequest>(), "stop");

  add(Primitive::pipe, forKernels<PipeRing::reserveRead>(), "reserve.read");
  add(Primitive::pipe, forKernels<PipeRing::reserveWrite>(), "reserve.write");
  for (const std::string end : {".read", ".write"}) {
    add(Primitive::pipe, forKernels<PipeRing::packet>(), "packet" + end);
    add(Primitive::pipe, forKernels<PipeRing::commit>(), "commit" + end);
    add(Primitive::pipe, forKernels<PipeRing::count>(), "count" + end);
    add(Primitive::pipe, forKernels<PipeRing::capacity>(), "capacity" + end);
  }

#define WEFT_METHOD(name) forKernels<plainForm<&KernelInstance::name>(&KernelInstance::name)>()
  add(Primitive::deviceQueue, forKernels<enqueueKernel>(), "enqueue_kernel");
  add(Primitive::deviceQueue, forKernels<enqueueMarker>(), "enqueue_marker");
  add(Primitive::deviceQueue, WEFT_METHOD(askAboutBlock), "ask_about_block");
  add(Primitive::deviceQueue, WEFT_METHOD(defaultQueue), "default_queue");
  add(Primitive::deviceQueue, WEFT_METHOD(createEvent), "create_event");
  add(Primitive::deviceQueue, forKernels<isEvent>(), "is_event");
  add(Primitive::deviceQueue, WEFT_METHOD(addReferences), "add_event_references");
  add(Primitive::deviceQueue, WEFT_METHOD(setStatus), "set_event_status");
  add(Primitive::deviceQueue, WEFT_METHOD(captureTimes), "capture_event_times");
#undef WEFT_METHOD
  return functions;
}

}  // namespace weft
