// The threads behind an Executor.
//
// A worker spins for a short while after each piece of work, so the next costs no system call.
// The first worker is a resident thread of our own: TBB keeps one CPU for the application's thread,
// which need not be waiting for us, and may have lent all its threads out. The others are borrowed
// from a TBB arena, and are further residents only where TBB has none to give.
// An application's thread that runs a loop or waits is a visitor, and takes a worker's place.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "exec/shared_loop.h"
#include "exec/tbb_workers.h"

namespace weft {

class Crew : public std::enable_shared_from_this<Crew> {
 public:
  Crew(unsigned concurrency, std::vector<unsigned> pinnedCpus, bool mayBorrow);

  // As in Executor.
  void post(std::function<void()> task);
  bool helpUntil(FunctionRef<bool()> isDone);
  void forEachChunk(uint32_t count, SharedLoop::Body body);

  // Lets the resident threads end.
  void dismiss();

 private:
  class Visit;

  unsigned seat() const;
  bool isCrowded() const { return present_.load(std::memory_order_relaxed) > concurrency_; }

  // These three need the lock. False means that no further thread is to be had.
  bool recruit();
  void wakeResident();
  bool borrowWorker();

  void recruitUpTo(unsigned threads);
  void reside();
  bool awaitCall();
  void work(bool isResident);
  void runTask();
  bool tryLeave(bool isResident);

  const unsigned concurrency_;
  const std::vector<unsigned> pinnedCpus_;
  const bool mayBorrow_;
  std::vector<unsigned> seatOfCpu_;
  SharedLoop loop_;

  // Visitors, and workers that are awake or on their way.
  alignas(falseSharingBytes) std::atomic<unsigned> present_ = 0;
  std::atomic<unsigned> recruitable_;
  alignas(falseSharingBytes) std::atomic<bool> hasTasks_ = false;

  alignas(falseSharingBytes) std::mutex mutex_;
  std::deque<std::function<void()>> tasks_;
  unsigned freeWorkers_ = 0;  // Sure to come for a task, and not in one.
  unsigned borrowed_ = 0;
  unsigned residents_ = 0;
  unsigned sleepingResidents_ = 0;
  unsigned calls_ = 0;  // To residents, and not yet answered.
  bool isDismissed_ = false;
  std::condition_variable residentCall_;
  TbbWorkers tbb_;
};

}  // namespace weft
