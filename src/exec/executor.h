// The threads of a device or sub-device: they run posted tasks and share the chunks of a loop.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>

#include "exec/function_ref.h"
#include "os/cpu_mask.h"

namespace weft {

class ThreadPool;

// While it lives, the loops that this thread opens belong to `client`, which is any address.
class ScopedClient {
 public:
  explicit ScopedClient(const void* client);
  ~ScopedClient();

 private:
  const void* outer_;
};

// Starts no thread until it is given work. In the child of a fork it starts afresh, without the
// parent's tasks. One of its own tasks may destroy it; tasks that were posted still run.
class Executor {
 public:
  // Uses every CPU that the process may, with as many threads as the cgroup's quota pays for.
  Executor();
  // Keeps its threads on `cpus`, one for each.
  explicit Executor(Cpus cpus);
  ~Executor();

  unsigned concurrency() const { return concurrency_; }
  bool isPinned() const { return !pinnedCpus_.empty(); }
  // Whether the calling thread would have to change its affinity to run a loop, and change it back.
  bool wouldMoveCaller() const;

  // Runs `task`, which must not throw, on another thread. Unless the executor is pinned, a worker
  // that is awake leaves it for a few microseconds, so that a caller who is about to wait can do
  // the work first.
  void post(std::function<void()> task);

  // For a thread that waits: takes part in the loops of `client` until `isDone`, which must be
  // cheap. It stays to the end of a long loop, and another client's might never end.
  // A thread that would have to move only spins.
  // Returns false once it has found nothing to do for a short while; the caller should then sleep.
  bool helpUntil(const void* client, FunctionRef<bool()> isDone);

  // Calls `body`, which must not throw, once for each chunk below `count`, and returns when all are
  // done. The calling thread takes part, on the executor's CPUs. A CPU gets the same share of
  // successive loops. Fails with std::bad_alloc if oneTBB runs out of memory part of the way
  // through.
  // If `body` may call runBlocking, `mayBlock` lets the other threads leave for tasks meanwhile.
  void forEachChunk(uint32_t count, FunctionRef<void(uint32_t)> body, bool mayBlock = false);
  // Calls `work` on the calling thread and the executor's CPUs.
  void runHere(FunctionRef<void()> work) {
    forEachChunk(1, [&](uint32_t) { work(); });
  }
  // For the body of a loop: calls `work`, which may wait for what a task has yet to do. Meanwhile a
  // further worker can start in place of this thread.
  void runBlocking(FunctionRef<void()> work);

 private:
  struct Started;

  ThreadPool& pool();

  Cpus pinnedCpus_;
  unsigned concurrency_;
  std::atomic<Started*> started_ = nullptr;
};

}  // namespace weft
