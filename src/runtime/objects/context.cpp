// A context's life and its devices.
#include "runtime/objects/context.h"

#include <algorithm>

#include "os/cpu_topology.h"

namespace weft {
namespace {

// Otherwise a block that is reused may lie on other NUMA nodes than the threads that work on it.
bool haveSameNodes(std::span<const Ref<Device>> devices) {
  const NodeSet first = nodesOf(devices.front()->cpus());
  const auto isAlike = [&](const Ref<Device>& device) { return nodesOf(device->cpus()) == first; };
  return std::ranges::all_of(devices.subspan(1), isAlike);
}

}  // namespace

Context::Context(std::vector<Ref<Device>> devices, std::vector<cl_context_properties> properties,
                 ErrorSink errors, std::shared_ptr<sharing::GraphicsContext> graphics)
    : devices_(std::move(devices)),
      blockReuse_(haveSameNodes(devices_)),
      properties_(std::move(properties)),
      errors_(errors),
      graphics_(std::move(graphics)),
      svm_(reuseKey()) {
  errorSink = &errors_;
}

Context::~Context() { destructorCallbacks_.call(this); }

bool Context::hasDevice(const Device& device) const {
  return std::ranges::any_of(devices_,
                             [&](const Ref<Device>& own) { return own.get() == &device; });
}

}  // namespace weft
