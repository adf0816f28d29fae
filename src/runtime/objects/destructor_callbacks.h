// The functions that the application wants called when a context or memory object goes away.
#pragma once

#include <CL/cl.h>

#include <forward_list>
#include <utility>

#include "os/fork_delay.h"
#include "support/error.h"

namespace weft {

template <class HandleType>
class DestructorCallbacks {
 public:
  using Callback = void(CL_CALLBACK*)(HandleType, void*);

  void add(Callback callback, void* userData) {
    require(callback != nullptr, CL_INVALID_VALUE, "pfn_notify is NULL");
    const std::scoped_lock lock(mutex_);
    newestFirst_.emplace_front(callback, userData);
  }

  void call(HandleType handle) const {
    for (const auto& [callback, userData] : newestFirst_) callback(handle, userData);
  }

 private:
  BriefMutex mutex_;
  std::forward_list<std::pair<Callback, void*>> newestFirst_;
};

}  // namespace weft
