// One run of a kernel that the host enqueued, with all the kernels that descend from it.
//
// Children run within their ancestor's command, in waves: all that are ready when the wave before
// has ended. So a child never starts before its parent's last work-item has finished.
#pragma once

#include <exception>

#include "runtime/children/child_graph.h"
#include "runtime/launch/prepared_range.h"

namespace weft {

class Family {
 public:
  // What the host's launch gives its descendants.
  struct Heritage {
    Executable& executable;
    Device& device;
    uint64_t context;  // As in Launch.
    const ErrorSink& errors;
    cl_command_queue defaultQueue;
    const LaunchChecker* checker;  // Null unless in checked mode.
  };

  explicit Family(const Heritage& heritage);

  // Returns when all have run. Fails as the first child did that failed, or if some never can run.
  void runChildren();

  ChildGraph& graph() { return graph_; }
  const KernelInfo& block(size_t index) const {
    return heritage_.executable.program().blocks[index];
  }
  cl_command_queue defaultQueue() const { return heritage_.defaultQueue; }
  // Keeps the exception that is being handled, if it is the first. The context's callback gets its
  // sentence once no kernel is running.
  void noteRefusal(const char* function) noexcept;

 private:
  void runWave(std::list<Child>& wave);
  void run(Child& child, Sharing sharing) noexcept;
  void launch(const Child& child, Sharing sharing);
  void reportRefusal();

  Heritage heritage_;
  ChildGraph graph_;
  std::vector<Pace> paces_;  // One for each block.

  std::atomic<const char*> refusedFunction_ = nullptr;
  std::exception_ptr refusal_;
  std::atomic_flag hasFailed_;
  std::exception_ptr failure_;
};

}  // namespace weft
