#include "runtime/gl/share_group.h"

#include <map>
#include <utility>

#include "os/fork_delay.h"
#include "os/fork_safe_mutex.h"
#include "os/signal_block.h"
#include "runtime/gl/functions.h"
#include "support/default_float_state.h"
#include "support/error.h"

namespace weft::gl {
namespace {

// Held while a group leaves, so that its display stays open for that.
ForkSafeMutex displaysMutex;
std::map<ShareGroup*, void*> displays;

}  // namespace

ShareGroup::ShareGroup(Bind& bind, void* display, void* context) {
  decltype(displays) entry = {{this, display}};
  {
    const ScopedSignalBlock inherited;
    const DefaultFloatState alsoInherited;
    thread_ = std::thread([=, this, &bind] { serve(bind, display, context); });
  }
  awaitTurn(false);
  if (failure_) {
    thread_.join();
    std::rethrow_exception(failure_);
  }
  const std::scoped_lock lock(displaysMutex);
  const ScopedForkDelay delay;
  displays.merge(entry);
}

ShareGroup::~ShareGroup() {
  const std::scoped_lock lock(displaysMutex);
  {
    const ScopedForkDelay delay;
    displays.erase(this);
  }
  leave();
}

ShareGroup* shareGroupOf(const Context& context) {
  return dynamic_cast<ShareGroup*>(context.graphics().get());
}

void leaveShareGroupsOf(void* display) {
  const std::scoped_lock lock(displaysMutex);
  for (const auto& [group, own] : displays)
    if (own == display) group->leave();
}

void ShareGroup::leave() {
  functions_ = nullptr;
  if (processId() != process_) {
    // Both still count the lost thread, and would wait for it.
    std::construct_at(&thread_);
    std::construct_at(&turnChanged_);
    return;
  }
  const std::scoped_lock lock(callerMutex_);
  if (!thread_.joinable()) return;
  job_ = nullptr;
  handOver(true);
  thread_.join();
}

void ShareGroup::run(Job job) {
  require(processId() == process_, CL_OUT_OF_RESOURCES, "a GL context does not survive a fork");
  const std::scoped_lock lock(callerMutex_);
  require(thread_.joinable(), CL_INVALID_GL_OBJECT, "the GL context's display has been closed");
  job_ = &job;
  handOver(true);
  awaitTurn(false);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

bool ShareGroup::isCurrentHere() const {
  const Functions* gl = functions_;
  return gl && gl->binding.hasCurrentContext();
}

void ShareGroup::finishCaller() const {
  const Functions* gl = functions_;
  if (gl && gl->binding.hasCurrentContext()) gl->glFinish();
}

void ShareGroup::serve(Bind& bind, void* display, void* context) {
  std::unique_ptr<Binding> binding;
  try {
    binding = bind(display, context);
  } catch (...) {
    failure_ = std::current_exception();
    return handOver(false);
  }
  const Functions gl = {*binding};
  functions_ = &gl;
  // Images lie in packed rows, and keep their values as they are.
  gl.glPixelStorei(GL_PACK_ALIGNMENT, 1);
  gl.glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  if (!gl.isEs) gl.glClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);

  while (true) {
    handOver(false);
    awaitTurn(true);
    if (!job_) return;
    try {
      gl.glGetError();
      (*job_)(gl);
    } catch (...) {
      failure_ = std::current_exception();
    }
  }
}

void ShareGroup::handOver(bool toThread) {
  const std::scoped_lock lock(turnMutex_);
  isThreadsTurn_ = toThread;
  turnChanged_.notify_one();
}

void ShareGroup::awaitTurn(bool ofThread) {
  std::unique_lock lock(turnMutex_);
  turnChanged_.wait(lock, [&] { return isThreadsTurn_ == ofThread; });
}

}  // namespace weft::gl
