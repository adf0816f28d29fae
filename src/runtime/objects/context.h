// A context, and the base of the objects that belong to one.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/memory/svm_allocations.h"
#include "runtime/objects/default_queues.h"
#include "runtime/objects/destructor_callbacks.h"
#include "runtime/objects/device.h"
#include "runtime/objects/object.h"
#include "runtime/scheduling/scheduler.h"

namespace weft {

namespace sharing {
class GraphicsContext;
}

class Context final : public Object<_cl_context> {
 public:
  Context(std::vector<Ref<Device>> devices, std::vector<cl_context_properties> properties,
          ErrorSink errors, std::shared_ptr<sharing::GraphicsContext> graphics);
  ~Context() override;

  std::span<const Ref<Device>> devices() const { return devices_; }
  bool hasDevice(const Device& device) const;
  // No other context of the process has had it.
  uint64_t number() const { return number_; }
  ReuseKey reuseKey() const { return blockReuse_.key(); }
  // As the application gave them: empty for NULL, and otherwise with the final zero.
  std::span<const cl_context_properties> properties() const { return properties_; }
  const ErrorSink& errors() const { return errors_; }
  // Null unless it was created from a GL context or a Direct3D device.
  const std::shared_ptr<sharing::GraphicsContext>& graphics() const { return graphics_; }
  Scheduler& scheduler() { return scheduler_; }
  SvmAllocations& svm() { return svm_; }
  DefaultQueues& defaultQueues() { return defaultQueues_; }
  DestructorCallbacks<cl_context>& destructorCallbacks() { return destructorCallbacks_; }

 private:
  std::vector<Ref<Device>> devices_;
  static inline std::atomic<uint64_t> count_ = 0;
  const uint64_t number_ = ++count_;
  BlockReuse blockReuse_;
  std::vector<cl_context_properties> properties_;
  ErrorSink errors_;
  std::shared_ptr<sharing::GraphicsContext> graphics_;
  Scheduler scheduler_;
  SvmAllocations svm_;
  DefaultQueues defaultQueues_;
  DestructorCallbacks<cl_context> destructorCallbacks_;
};

// Keeps its context alive, and sends its errors there. A program is a ContextObject<_cl_program>.
template <class HandleStruct>
class ContextObject : public Object<HandleStruct> {
 public:
  Context& context() const { return *context_; }

 protected:
  explicit ContextObject(Context& context) : context_(context) {
    this->errorSink = &context.errors();
  }

 private:
  Ref<Context> context_;
};

}  // namespace weft
