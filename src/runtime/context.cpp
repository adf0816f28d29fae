// A context's life and its devices.
#include "runtime/context.h"

#include <algorithm>

#include "runtime/large_blocks.h"

namespace weft {
namespace {

NodeSet commonNodes(std::span<const Ref<Device>> devices) {
  const NodeSet first = nodesOf(devices.front()->cpus());
  const auto isAlike = [&](const Ref<Device>& device) { return nodesOf(device->cpus()) == first; };
  return std::ranges::all_of(devices.subspan(1), isAlike) ? first : 0;
}

}  // namespace

Context::Context(std::vector<Ref<Device>> devices, std::vector<cl_context_properties> properties,
                 ErrorSink errors, std::shared_ptr<gl::ShareGroup> shareGroup)
    : devices_(std::move(devices)),
      homeNodes_(commonNodes(devices_)),
      properties_(std::move(properties)),
      errors_(errors),
      shareGroup_(std::move(shareGroup)),
      svm_(homeNodes_) {
  errorSink = &errors_;
}

Context::~Context() {
  destructorCallbacks_.call(this);
  releaseSpareBlocks();
}

bool Context::hasDevice(const Device& device) const {
  return std::ranges::any_of(devices_,
                             [&](const Ref<Device>& own) { return own.get() == &device; });
}

}  // namespace weft
