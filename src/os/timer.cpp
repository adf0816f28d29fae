#include "os/timer.h"

#include <ctime>

namespace weft {
namespace {

cl_ulong nanosecondsOf(int (*read)(clockid_t, timespec*)) {
  timespec time{};
  read(CLOCK_MONOTONIC, &time);
  return time.tv_sec * cl_ulong{1'000'000'000} + time.tv_nsec;
}

}  // namespace

cl_ulong timerNanoseconds() { return nanosecondsOf(clock_gettime); }
cl_ulong timerResolution() { return nanosecondsOf(clock_getres); }

}  // namespace weft
