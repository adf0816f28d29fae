#include "runtime/gl/fence.h"

#include "os/signal_block.h"
#include "runtime/gl/functions.h"
#include "runtime/gl/share_group.h"
#include "support/error.h"

namespace weft::gl {
namespace {

// A fence of Weft's own that passes after the application's. It stands in for a reference to that
// one, which GL has no call to take, and which the application may delete at any time.
class OwnFence {
 public:
  OwnFence(ShareGroup& group, GLsync followed) : group_(group) {
    group.run([&](const Functions& gl) {
      require(gl.glIsSync(followed), CL_INVALID_GL_OBJECT,
              "sync is not a sync object of the share group");
      if (gl.glClientWaitSync(followed, 0, 0) != GL_TIMEOUT_EXPIRED) return;
      gl.glWaitSync(followed, 0, GL_TIMEOUT_IGNORED);
      sync_ = gl.glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
      require(sync_, CL_OUT_OF_RESOURCES, "GL has no room for another fence");
    });
  }

  // As of the last look.
  bool hasPassed() const { return !sync_; }

  // Waits only briefly, since copies need the same thread.
  void poll() {
    constexpr GLuint64 nanoseconds = 200'000;
    group_.run([&](const Functions& gl) {
      const GLenum outcome = gl.glClientWaitSync(sync_, GL_SYNC_FLUSH_COMMANDS_BIT, nanoseconds);
      if (outcome != GL_TIMEOUT_EXPIRED) gl.glDeleteSync(std::exchange(sync_, nullptr));
      require(outcome != GL_WAIT_FAILED, CL_OUT_OF_RESOURCES, "GL cannot wait for the fence");
    });
  }

 private:
  ShareGroup& group_;
  GLsync sync_ = nullptr;
};

void follow(const Ref<Event>& event, OwnFence fence) {
  Context& context = event->context();
  cl_int status = CL_COMPLETE;
  try {
    for (fence.poll(); !fence.hasPassed(); fence.poll())
      std::this_thread::sleep_for(std::chrono::microseconds(200));
  } catch (...) {
    status = context.errors().reportException("An event from clCreateEventFromGLsyncKHR");
  }
  context.scheduler().setUserEvent(*event, status);
  context.graphics()->implicitSync().countPendingFences(-1);
}

}  // namespace

Ref<Event> makeFenceEvent(Context& context, cl_GLsync sync) {
  ShareGroup& group = *shareGroupOf(context);
  Ref<Event> event = make<UserEvent>(context, CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR);
  group.finishCaller();
  const OwnFence fence(group, sync);
  if (fence.hasPassed()) {
    context.scheduler().setUserEvent(*event, CL_COMPLETE);
    return event;
  }
  // The fence belongs to another thread's context, which may take any time to reach it.
  const ScopedSignalBlock inherited;
  std::thread(follow, event, fence).detach();
  group.implicitSync().countPendingFences(1);
  return event;
}

}  // namespace weft::gl
