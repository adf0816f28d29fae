#include "exec/own_threads.h"

#include <exception>
#include <memory>
#include <thread>

#include "exec/try_decrement.h"
#include "os/cpu_topology.h"
#include "os/memory.h"
#include "os/signal_block.h"

namespace weft {
namespace {

// glibc allocates a thread's copy of a loaded library's variables at their first use, and ends the
// process if it cannot. So a thread starts only if there is room, which is held for it until then.
class RoomForVariables {
 public:
  RoomForVariables() {
    if (!room_) throw std::bad_alloc();
  }

  void use() {
    room_.reset();
    // One variable of this library, and those of the C++ library's exceptions.
    thread_local volatile int own;
    own = own + std::uncaught_exceptions();
  }

 private:
  static constexpr size_t bytes = size_t{1} << 20;
  struct Unmap {
    void operator()(std::byte* room) const { unmapMemory({room, bytes}); }
  };

  std::unique_ptr<std::byte, Unmap> room_{mapMemory(bytes).data()};
};

}  // namespace

bool OwnThreads::tryWake() {
  if (!tryDecrement(sleeping_)) return false;
  ++calls_;
  wakeUp_.release();
  return true;
}

void OwnThreads::start(std::function<void()> life) {
  const ScopedSignalBlock block;
  // A thread inherits the mask of its creator, which the application or OpenMP may have bound.
  std::thread([room = RoomForVariables(), mask = CpuMask(cpuTopology().cpus),
               life = std::move(life)]() mutable {
    room.use();
    mask.apply();
    nameThisThread("weft");
    life();
  }).detach();
}

bool OwnThreads::sleep(FunctionRef<void()> beforeSleep) {
  ++sleeping_;
  beforeSleep();
  if (isStopped_) stop();
  wakeUp_.acquire();
  return tryDecrement(calls_);
}

void OwnThreads::stop() {
  isStopped_ = true;
  while (tryDecrement(sleeping_)) wakeUp_.release();
}

}  // namespace weft
