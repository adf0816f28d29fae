// The workers behind an Executor.
//
// A worker spins for a short while after each piece of work, so the next costs no system call.
// The first worker is a thread of our own: oneTBB keeps one CPU for the application's thread, which
// need not be waiting for us. The others are borrowed from oneTBB, and are ours only where it has
// none to give. An application's thread that runs a loop or waits takes a worker's place.
//
// The root device's pool serves the whole process, so it has no lock.
#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "exec/own_threads.h"
#include "exec/shared_loop.h"
#include "exec/task_list.h"
#include "exec/tbb_workers.h"
#include "os/cpu_mask.h"

namespace weft {

class ThreadPool : public std::enable_shared_from_this<ThreadPool> {
 public:
  ThreadPool(unsigned concurrency, Cpus pinnedCpus);

  // As in Executor.
  void post(std::function<void()> task);
  bool helpUntil(const void* client, FunctionRef<bool()> isDone);
  void forEachChunk(uint32_t count, SharedLoop::Body body);
  void runBlocking(FunctionRef<void()> work);

  bool hasCallingThread() const;
  // Lets our own threads end.
  void stop();

 private:
  class ScopedEntry;
  enum class Outcome { done, allAtWork, refused };

  const Cpus& cpus() const;
  unsigned slot() const;
  bool isOversubscribed() const { return active_.load(std::memory_order_relaxed) > concurrency_; }

  SharedLoop* tryOpenLoop(uint32_t begin, uint32_t end, SharedLoop::Body body);
  bool joinLoop(FunctionRef<bool(const void* client)> mayGoOn);

  void addWorkersForLoops();
  Outcome addWorkerForTasks();
  Outcome addWorker();
  void wakeOwnWorker();
  void removeWorker();

  void runOwnWorker();
  void runBorrowedWorker();
  void work();
  bool runTask();

  const unsigned concurrency_;
  const Cpus pinnedCpus_;
  std::vector<unsigned> slotOfCpu_;
  std::deque<SharedLoop> loops_;  // As many as can be open at once.

  // The application's threads within the pool, and workers that are awake or on their way.
  alignas(falseSharingBytes) std::atomic<unsigned> active_ = 0;
  // How many more workers may be added. Below zero while one that replaced a blocked one remains.
  std::atomic<int> vacancies_;
  std::atomic<unsigned> spares_;  // How many more workers may be replaced while they block.

  // Whoever raises the first or lowers the second calls addWorkerForTasks, so none is left behind.
  alignas(falseSharingBytes) std::atomic<unsigned> waitingTasks_ = 0;
  // Sure to come for a task, and not in one. A worker may leave before it has been counted.
  std::atomic<int> freeWorkers_ = 0;
  std::atomic<unsigned> runningTasks_ = 0;
  TaskList tasks_;

  alignas(falseSharingBytes) std::atomic<int> awakeOwnWorkers_ = 0;
  OwnThreads ownWorkers_;
  TbbWorkers tbb_;
};

}  // namespace weft
