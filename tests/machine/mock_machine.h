// A machine with many cores, for a driver that runs on few. This program replaces the C library's
// functions through which the driver reads /sys and its cgroup, and gets and sets affinity.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

namespace weft::test {

using CpuSet = std::set<unsigned>;

// Each core has two threads. As on some real servers, the nodes take turns at the CPUs' numbers,
// and all first threads come before all second ones.
struct MockMachine {
  static constexpr unsigned nodes = 4;
  static constexpr unsigned cachesInNode = 2;  // Of level 3.

  unsigned cores() const { return nodes * cachesInNode * coresInCache; }
  CpuSet allCpus() const;
  CpuSet nodeOf(unsigned cpu) const;
  CpuSet cacheOf(unsigned cpu) const;
  CpuSet coreOf(unsigned cpu) const;

  // Runs `test`, which may use EXPECT, in a fresh process on this machine.
  void run(const std::function<void()>& test) const;

  unsigned coresInCache = 2;
  CpuSet permitted;                // Empty for all.
  std::string quota = "max 1000";  // The cgroup's cpu.max.
};

CpuSet affinityOfThisThread();

// Each mask that a thread has given itself, but for the process's own.
std::set<CpuSet> masksSoFar();

}  // namespace weft::test
