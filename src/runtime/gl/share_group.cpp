#include "runtime/gl/share_group.h"

#include <utility>

#include "runtime/gl/functions.h"
#include "support/error.h"
#include "support/signal_block.h"

namespace weft::gl {

ShareGroup::ShareGroup(Bind& bind, void* display, void* context) {
  {
    const ScopedSignalBlock inherited;
    thread_ = std::thread([=, this, &bind] { serve(bind, display, context); });
  }
  awaitTurn(false);
  if (!failure_) return;
  thread_.join();
  std::rethrow_exception(failure_);
}

ShareGroup::~ShareGroup() {
  if (getpid() != process_) {
    // Both still count the lost thread, and would wait for it.
    std::construct_at(&thread_);
    std::construct_at(&turnChanged_);
    return;
  }
  job_ = nullptr;
  handOver(true);
  thread_.join();
}

void ShareGroup::run(Job job) {
  require(getpid() == process_, CL_OUT_OF_RESOURCES, "a GL context does not survive a fork");
  const std::scoped_lock lock(callerMutex_);
  job_ = &job;
  handOver(true);
  awaitTurn(false);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

bool ShareGroup::isCurrentHere() const { return functions_->binding.hasCurrentContext(); }

void ShareGroup::finishCaller() const {
  if (isCurrentHere()) functions_->glFinish();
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
