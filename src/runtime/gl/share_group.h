// Weft's place in the application's share group: a thread on which its own GL context is current.
//
// All of Weft's GL calls run there. So the application's GL state is never touched, and its context
// need not be current when a command runs.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "exec/function_ref.h"
#include "os/process.h"
#include "runtime/gl/binding.h"
#include "runtime/sharing/graphics_context.h"

namespace weft::gl {

struct Functions;

class ShareGroup final : public sharing::GraphicsContext {
 public:
  using Job = FunctionRef<void(const Functions&)>;

  ShareGroup(Bind& bind, void* display, void* context);
  ~ShareGroup() override;

  // Runs the job on the thread, waits for it, and throws what it throws.
  void run(Job job);

  bool isCurrentHere() const;
  // Completes the GL commands of the calling thread's own context, if it has one.
  void finishCaller() const;

 private:
  friend void leaveShareGroupsOf(void* display);

  void leave();
  void serve(Bind& bind, void* display, void* context);
  void handOver(bool toThread);
  void awaitTurn(bool ofThread);

  std::atomic<const Functions*> functions_ = nullptr;  // On the thread's stack, while it runs.
  int process_ = processId();                          // The child of a fork has no such thread.

  std::mutex callerMutex_;
  const Job* job_ = nullptr;  // Null asks the thread to end.
  std::exception_ptr failure_;

  // The thread and its caller take turns.
  std::mutex turnMutex_;
  std::condition_variable turnChanged_;
  bool isThreadsTurn_ = true;
  std::thread thread_;
};

// Each system defines these two. `property` is such as CL_EGL_DISPLAY_KHR, and `display` its value.
bool hasWindowSystem(cl_context_properties property);
std::shared_ptr<ShareGroup> joinShareGroup(cl_context_properties property, void* display,
                                           void* context);

// Null unless it was created from a GL context.
ShareGroup* shareGroupOf(const Context& context);

// For a display that is about to close, which may unload the GL driver. An OpenCL context can last
// longer, and its last reference may go on any thread.
void leaveShareGroupsOf(void* display);

}  // namespace weft::gl
