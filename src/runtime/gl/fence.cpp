#include "runtime/gl/fence.h"

#include "runtime/gl/functions.h"
#include "runtime/gl/share_group.h"
#include "support/error.h"
#include "support/signal_block.h"

namespace weft::gl {
namespace {

// Waits only briefly, since copies need the same thread. A fence that was deleted counts as passed.
bool hasPassed(ShareGroup& group, GLsync sync) {
  constexpr GLuint64 nanoseconds = 200'000;
  GLenum outcome = GL_TIMEOUT_EXPIRED;
  group.run([&](const Functions& gl) { outcome = gl.glClientWaitSync(sync, 0, nanoseconds); });
  return outcome != GL_TIMEOUT_EXPIRED;
}

void follow(const Ref<Event>& event, GLsync sync) {
  Context& context = event->context();
  cl_int status = CL_COMPLETE;
  try {
    while (!hasPassed(*context.shareGroup(), sync))
      std::this_thread::sleep_for(std::chrono::microseconds(200));
  } catch (...) {
    status = context.errors().reportException("An event from clCreateEventFromGLsyncKHR");
  }
  context.scheduler().setUserEvent(*event, status);
}

}  // namespace

Ref<Event> makeFenceEvent(Context& context, cl_GLsync sync) {
  ShareGroup& group = *context.shareGroup();
  group.finishCaller();
  group.run([&](const Functions& gl) {
    require(gl.glIsSync(sync), CL_INVALID_GL_OBJECT,
            "sync is not a sync object of the share group");
  });
  Ref<Event> event = make<UserEvent>(context, CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR);
  if (hasPassed(group, sync)) {
    context.scheduler().setUserEvent(*event, CL_COMPLETE);
    return event;
  }
  // The fence belongs to another thread's context, which may take any time to reach it.
  const ScopedSignalBlock inherited;
  std::thread(follow, event, sync).detach();
  return event;
}

}  // namespace weft::gl
