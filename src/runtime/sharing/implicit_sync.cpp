#include "runtime/sharing/implicit_sync.h"

#include <algorithm>

namespace weft::sharing {

void ImplicitSync::await(Command& release) {
  if (!waitFor(release)) postpone(release);
}

void ImplicitSync::postpone(Command& release) {
  release.context().scheduler().addCallback({release, CL_COMPLETE, forget, this});
  const std::scoped_lock lock(mutex_);
  if (!release.isFinished()) postponed_.push_back({release, std::this_thread::get_id()});
}

void ImplicitSync::resume() {
  std::vector<Ref<Command>> own;
  {
    const std::scoped_lock lock(mutex_);
    if (postponed_.empty()) return;
    for (const auto& [release, thread] : postponed_)
      if (thread == std::this_thread::get_id()) own.push_back(release);
    patience_ = own.empty() ? fullPatience : std::max(patience_.load() / 2, leastPatience);
  }
  // Once the context has stalled, none of the others can finish either.
  for (const Ref<Command>& release : own)
    if (!waitFor(*release, leastPatience)) return;
}

bool ImplicitSync::waitFor(Command& release, std::chrono::milliseconds patience) const {
  while (true) {
    const bool hadFences = pendingFences_ > 0;
    if (release.context().scheduler().waitUnlessStalled(release, patience)) return true;
    if (!hadFences) return false;
  }
}

// A release keeps its context alive, and with that this list.
void ImplicitSync::forget(cl_event release, cl_int, void* self) {
  auto& sync = *static_cast<ImplicitSync*>(self);
  const std::scoped_lock lock(sync.mutex_);
  std::erase_if(sync.postponed_,
                [&](const Postponed& entry) { return entry.release.get() == release; });
}

}  // namespace weft::sharing
