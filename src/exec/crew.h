// The threads behind an Executor.
//
// A worker spins for a short while after each piece of work, so the next costs no system call.
// The first worker is a resident thread of our own: TBB keeps one CPU for the application's thread,
// which need not be waiting for us, and may have lent all its threads out. The others are borrowed
// from a TBB arena, and are further residents only where TBB has none to give.
// An application's thread that runs a loop or waits is a visitor, and takes a worker's place.
//
// The root device's crew serves the whole process, so it has no lock.
#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "exec/residents.h"
#include "exec/shared_loop.h"
#include "exec/task_list.h"
#include "exec/tbb_workers.h"
#include "os/cpu_mask.h"

namespace weft {

class Crew : public std::enable_shared_from_this<Crew> {
 public:
  Crew(unsigned concurrency, Cpus pinnedCpus, bool mayBorrow);

  // As in Executor.
  void post(std::function<void()> task);
  bool helpUntil(const void* client, FunctionRef<bool()> isDone);
  void forEachChunk(uint32_t count, SharedLoop::Body body);
  void runBlocking(FunctionRef<void()> work);

  // Lets the resident threads end.
  void dismiss() { residents_.dismiss(); }

 private:
  class Visit;
  enum class Recruitment { done, allAtWork, refused };

  const Cpus& cpus() const;
  unsigned seat() const;
  bool isCrowded() const { return present_.load(std::memory_order_relaxed) > concurrency_; }

  SharedLoop* tryOpenLoop(uint32_t begin, uint32_t end, SharedLoop::Body body);
  bool joinLoop(FunctionRef<bool(const void* client)> mayGoOn);

  void recruitForLoops();
  Recruitment recruitForTasks();
  Recruitment recruit();
  void callResident();
  bool borrowWorker();

  void reside();
  void work();
  bool runTask();
  void leave();

  const unsigned concurrency_;
  const Cpus pinnedCpus_;
  std::vector<unsigned> seatOfCpu_;
  std::deque<SharedLoop> loops_;  // As many as can be open at once.

  // Visitors, and workers that are awake or on their way.
  alignas(falseSharingBytes) std::atomic<unsigned> present_ = 0;
  // Below zero while a worker that took a blocked one's place is still about.
  std::atomic<int> recruitable_;
  std::atomic<unsigned> standIns_;  // How many more workers may be replaced while they block.

  // Whoever raises the first or lowers the second calls recruitForTasks, so none is left behind.
  alignas(falseSharingBytes) std::atomic<unsigned> waitingTasks_ = 0;
  // Sure to come for a task, and not in one. A worker may leave before it has been counted.
  std::atomic<int> freeWorkers_ = 0;
  std::atomic<unsigned> runningTasks_ = 0;
  TaskList tasks_;

  alignas(falseSharingBytes) std::atomic<int> awakeResidents_ = 0;
  Residents residents_;
  std::atomic<unsigned> borrowable_;
  TbbWorkers tbb_;
};

}  // namespace weft
