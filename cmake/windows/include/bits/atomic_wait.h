// Without a primitive of the system's, the waits of std::atomic, std::latch and std::stop_token in
// libstdc++ 12.2 can miss their notification and sleep for ever. So this header comes before that
// library's own, and declares the one in atomic_wait.cpp.
#pragma once

#include <cstdint>

#define _GLIBCXX_HAVE_PLATFORM_WAIT 1
#define _GLIBCXX_HAVE_PLATFORM_TIMED_WAIT 1

namespace std::__detail {

void __platform_wait(const void* address, uint64_t old, uint32_t milliseconds = ~0U) noexcept;
void __platform_notify(const void* address, bool wakesAll) noexcept;

// Its caller comes again while there is time left.
template <class TimePoint>
bool __platform_wait_until(const void* address, uint64_t old, const TimePoint& end) {
  __platform_wait(address, old, 1);
  return TimePoint::clock::now() < end;
}

}  // namespace std::__detail

#include_next <bits/atomic_wait.h>
