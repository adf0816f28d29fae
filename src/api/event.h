// Lists of events that are a call's subject, and not its wait list.
#pragma once

#include "runtime/objects/context.h"

namespace weft {

// Fails unless there are events and all belong to `context`, or if that is null, to the first's.
void checkEventList(cl_uint count, const cl_event* events, const Context* context);

}  // namespace weft
