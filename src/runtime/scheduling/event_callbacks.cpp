#include "runtime/scheduling/event_callbacks.h"

#include "runtime/host_checks/command_checks.h"
#include "runtime/objects/event.h"

namespace weft {
namespace {

// A callback that sets a user event runs that event's callbacks in turn, and such a chain can be
// of any length. Past this depth they are handed back to the callback's caller.
constexpr unsigned maxDepth = 8;
thread_local unsigned depth = 0;
thread_local EventCallbacks* innermost = nullptr;

}  // namespace

void callAll(EventCallbacks& callbacks) noexcept {
  if (callbacks.empty()) return;
  callbacks.reverse();
  if (depth == maxDepth) return innermost->splice_after(innermost->before_begin(), callbacks);

  EventCallbacks* outer = std::exchange(innermost, &callbacks);
  ++depth;
  while (!callbacks.empty()) {
    const EventCallback callback = std::move(callbacks.front());
    callbacks.pop_front();
    const cl_int status = callback.event->status();
    if (checksHost() && callback.trigger != CL_SUBMITTED) [[unlikely]]
      noteKnownEnded(*callback.event);
    callback.function(callback.event.get(), status < 0 ? status : callback.trigger,
                      callback.userData);
  }
  --depth;
  innermost = outer;
}

}  // namespace weft
