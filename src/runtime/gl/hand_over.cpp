#include "runtime/gl/hand_over.h"

#include "runtime/gl/share_group.h"
#include "runtime/gl/shared_memory.h"

namespace weft::gl {
namespace {

class HandOver final : public Command {
 public:
  HandOver(Queue& queue, cl_command_type type, std::vector<Ref<Memory>> objects)
      : Command(queue, type), objects_(std::move(objects)) {
    for (const Ref<Memory>& memory : objects_) memoryUse().addGlObjectOf(memory.get());
  }

 protected:
  // An object that fails does not keep the others from being copied.
  void run() override {
    const auto copy = releases() ? &SharedMemory::copyBack : &SharedMemory::acquire;
    std::exception_ptr failure;
    for (SharedMemory* shared : memoryUse().glMemories()) {
      try {
        context().shareGroup()->run([&](const Functions& gl) { (shared->*copy)(gl); });
      } catch (...) {
        if (!failure) failure = std::current_exception();
      }
    }
    if (failure) std::rethrow_exception(failure);
  }

  // A release that failed, or never ran, gives the objects back to GL as well.
  void discardWork() noexcept override {
    if (releases())
      for (SharedMemory* shared : memoryUse().glMemories()) shared->endAcquisition();
    objects_.clear();
  }

 private:
  bool releases() const { return type() == CL_COMMAND_RELEASE_GL_OBJECTS; }

  std::vector<Ref<Memory>> objects_;
};

}  // namespace

Ref<Command> makeHandOver(Queue& queue, cl_command_type type, std::vector<Ref<Memory>> objects) {
  return make<HandOver>(queue, type, std::move(objects));
}

}  // namespace weft::gl
