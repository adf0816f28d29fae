// Taking one of a counted supply.
#pragma once

#include <atomic>

namespace weft {

// False, and leaves it alone, if `count` is not positive.
template <class Count>
bool tryDecrement(std::atomic<Count>& count) {
  Count seen = count;
  while (seen > 0 && !count.compare_exchange_weak(seen, seen - 1)) {
  }
  return seen > 0;
}

}  // namespace weft
