// A mutex that needs no constructor or destructor to run, which std::mutex does with MinGW.
#pragma once

#include <mutex>

namespace weft {

#ifdef _WIN32
class Mutex {
 public:
  constexpr Mutex() = default;
  Mutex(const Mutex&) = delete;

  void lock();
  void unlock();

 private:
  void* lock_ = nullptr;  // An SRWLOCK.
};
#else
using Mutex = std::mutex;
#endif

}  // namespace weft
