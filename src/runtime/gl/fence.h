// Events that follow GL's fences.
#pragma once

#include <CL/cl_gl.h>

#include "runtime/objects/event.h"

namespace weft::gl {

// The context shares with GL. Fails with CL_INVALID_GL_OBJECT if `sync` is no sync object.
Ref<Event> makeFenceEvent(Context& context, cl_GLsync sync);

}  // namespace weft::gl
