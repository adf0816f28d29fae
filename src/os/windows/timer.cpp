#include "os/timer.h"

#include <windows.h>

namespace weft {
namespace {

constexpr cl_ulong nanosecondsPerSecond = 1'000'000'000;

cl_ulong numberFrom(BOOL(WINAPI* query)(LARGE_INTEGER*)) {
  LARGE_INTEGER number;
  query(&number);
  return number.QuadPart;
}

}  // namespace

cl_ulong timerNanoseconds() {
  const cl_ulong ticks = numberFrom(QueryPerformanceCounter);
  const cl_ulong rate = numberFrom(QueryPerformanceFrequency);
  return ticks / rate * nanosecondsPerSecond + ticks % rate * nanosecondsPerSecond / rate;
}

cl_ulong timerResolution() {
  return (nanosecondsPerSecond - 1) / numberFrom(QueryPerformanceFrequency) + 1;
}

// Windows counts a thread's time in steps of 16 ms, which is longer than most of what is timed.
cl_ulong threadNanoseconds() { return timerNanoseconds(); }

}  // namespace weft
