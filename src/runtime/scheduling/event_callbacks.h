// The functions that the application wants called when an event reaches a status.
#pragma once

#include <forward_list>

#include "runtime/objects/object.h"

namespace weft {

class Event;

struct EventCallback {
  using Function = void(CL_CALLBACK*)(cl_event, cl_int, void*);

  Ref<Event> event;
  cl_int trigger;
  Function function;
  void* userData;
};

// Newest first. Callbacks move between lists by splicing, which cannot fail.
using EventCallbacks = std::forward_list<EventCallback>;

// Calls them, oldest first, and empties the list. No lock may be held.
void callAll(EventCallbacks& callbacks) noexcept;

}  // namespace weft
