#include "runtime/sharing/hand_over.h"

#include <CL/cl_gl.h>

#include "runtime/sharing/shared_memory.h"
#include "support/direct3d_codes.h"

namespace weft::sharing {
namespace {

class HandOver final : public Command {
 public:
  HandOver(Queue& queue, cl_command_type type, std::vector<Ref<Memory>> objects)
      : Command(queue, type), objects_(std::move(objects)) {
    for (const Ref<Memory>& memory : objects_) memoryUse().addOriginalOf(memory.get());
  }

  // An object that fails does not keep the others from being copied.
  void copyOnce() {
    if (std::exchange(hasCopied_, true)) return;
    const auto copy = releases() ? &SharedMemory::copyBack : &SharedMemory::acquire;
    for (SharedMemory* shared : memoryUse().sharedMemories()) {
      try {
        shared->original().withAccess([&] { (shared->*copy)(); });
      } catch (...) {
        if (!failure_) failure_ = std::current_exception();
      }
    }
  }

 protected:
  void run() override {
    copyOnce();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  // A release that failed, or never ran, gives the objects back as well.
  void discardWork() noexcept override {
    if (releases())
      for (SharedMemory* shared : memoryUse().sharedMemories()) shared->endAcquisition();
    objects_.clear();
  }

 private:
  bool releases() const { return isRelease(type()); }

  std::vector<Ref<Memory>> objects_;
  bool hasCopied_ = false;
  std::exception_ptr failure_;
};

}  // namespace

bool isAcquire(cl_command_type type) {
  return type == CL_COMMAND_ACQUIRE_GL_OBJECTS ||
         type == CL_COMMAND_ACQUIRE_DX9_MEDIA_SURFACES_KHR ||
         type == CL_COMMAND_ACQUIRE_D3D10_OBJECTS_KHR ||
         type == CL_COMMAND_ACQUIRE_D3D11_OBJECTS_KHR;
}

bool isRelease(cl_command_type type) {
  return type == CL_COMMAND_RELEASE_GL_OBJECTS ||
         type == CL_COMMAND_RELEASE_DX9_MEDIA_SURFACES_KHR ||
         type == CL_COMMAND_RELEASE_D3D10_OBJECTS_KHR ||
         type == CL_COMMAND_RELEASE_D3D11_OBJECTS_KHR;
}

Ref<Command> makeHandOver(Queue& queue, cl_command_type type, std::vector<Ref<Memory>> objects) {
  return make<HandOver>(queue, type, std::move(objects));
}

bool copyInAdvance(Command& handOver, std::span<const cl_event> waitList,
                   const ImplicitSync& sync) {
  const Ref<Command> standIn = makeEmptyCommand(handOver.queue(), handOver.type());
  standIn->setWaitList(waitList);
  for (SharedMemory* shared : handOver.memoryUse().sharedMemories())
    shared->order().constrain(*standIn);
  handOver.context().scheduler().enqueue(*standIn);
  if (!sync.waitFor(*standIn)) return false;
  // If that has failed with its wait list, so will the command.
  if (standIn->status() == CL_COMPLETE) static_cast<HandOver&>(handOver).copyOnce();
  handOver.setBrief(true);
  return true;
}

}  // namespace weft::sharing
