// A context's life and its devices.
#include "runtime/context.h"

#include <algorithm>

namespace weft {

Context::Context(std::vector<Ref<Device>> devices, std::vector<cl_context_properties> properties,
                 ErrorSink errors, std::shared_ptr<gl::ShareGroup> shareGroup)
    : devices_(std::move(devices)),
      properties_(std::move(properties)),
      errors_(errors),
      shareGroup_(std::move(shareGroup)) {
  errorSink = &errors_;
}

Context::~Context() {
  destructorCallbacks_.call(this);
  Storage::releaseSpares();
}

bool Context::hasDevice(const Device& device) const {
  return std::ranges::any_of(devices_,
                             [&](const Ref<Device>& own) { return own.get() == &device; });
}

}  // namespace weft
