#include "compiler/variants/driver_functions.h"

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
  const auto add = [&](llvm::StringRef name, auto* function) {
    name.consume_front(hostPrefix);
    functions[(hostPrefix + name).str()] = reinterpret_cast<void*>(function);
  };
  add("printf", kernelPrintf);

  add(checkLookUpName, checkLookUp);
  add(checkRefusedName, checkRefused);
  add(checkAccessedName, checkAccessed);
  add(checkBarrierName, checkBarrier);

  add("pipe_reserve.read", PipeRing::reserveRead);
  add("pipe_reserve.write", PipeRing::reserveWrite);
  for (const std::string end : {".read", ".write"}) {
    add("pipe_packet" + end, PipeRing::packet);
    add("pipe_commit" + end, PipeRing::commit);
    add("pipe_count" + end, PipeRing::count);
    add("pipe_capacity" + end, PipeRing::capacity);
  }

#define WEFT_METHOD(name) plainForm<&KernelInstance::name>(&KernelInstance::name)
  add("enqueue_kernel", enqueueKernel);
  add("enqueue_marker", enqueueMarker);
  add("ask_about_block", WEFT_METHOD(askAboutBlock));
  add("default_queue", WEFT_METHOD(defaultQueue));
  add("create_event", WEFT_METHOD(createEvent));
  add("is_event", isEvent);
  add("add_event_references", WEFT_METHOD(addReferences));
  add("set_event_status", WEFT_METHOD(setStatus));
  add("capture_event_times", WEFT_METHOD(captureTimes));
#undef WEFT_METHOD
  return functions;
}

}  // namespace weft
