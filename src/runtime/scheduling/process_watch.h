// Keeps schedulers sound when the application forks or exits.
#pragma once

#include <atomic>

#include "runtime/scheduling/chain.h"

namespace weft {

class Scheduler;

class ProcessWatch {
 public:
  // Marks a thread of the driver as running commands. An exit gives these a moment to finish, since
  // it goes on to destroy libraries and memory that they may be using.
  class Task {
   public:
    Task();
    ~Task();
  };

  explicit ProcessWatch(Scheduler& scheduler);
  ProcessWatch(const ProcessWatch&) = delete;
  ~ProcessWatch();

  // From then on, commands run only on threads that wait for them.
  static bool isExiting();

 private:
  static void beforeFork();
  static void afterFork();
  static void afterForkInChild();
  // Set as the driver is loaded: a fork that had begun would miss handlers that came later.
  static const bool watchesForks;

  Scheduler& scheduler_;
  Link<ProcessWatch> link_;
};

}  // namespace weft
