#include "os/timer.h"

#include <ctime>

namespace weft {
namespace {

cl_ulong nanosecondsOf(int (*read)(clockid_t, timespec*), clockid_t clock = CLOCK_MONOTONIC) {
  timespec time{};
  read(clock, &time);
  return time.tv_sec * cl_ulong{1'000'000'000} + time.tv_nsec;
}

}  // namespace

cl_ulong timerNanoseconds() { return nanosecondsOf(clock_gettime); }
cl_ulong timerResolution() { return nanosecondsOf(clock_getres); }

cl_ulong threadNanoseconds() { return nanosecondsOf(clock_gettime, CLOCK_THREAD_CPUTIME_ID); }

}  // namespace weft
