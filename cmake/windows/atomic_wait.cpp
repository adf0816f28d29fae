// See include/bits/atomic_wait.h.
#include <windows.h>

#include <atomic>

// NOLINTBEGIN(bugprone-reserved-identifier)
void std::__detail::__platform_wait(const void* address, uint64_t old,
                                    uint32_t milliseconds) noexcept {
  WaitOnAddress(const_cast<void*>(address), &old, sizeof old, milliseconds);
}

void std::__detail::__platform_notify(const void* address, bool wakesAll) noexcept {
  (wakesAll ? WakeByAddressAll : WakeByAddressSingle)(const_cast<void*>(address));
}
// NOLINTEND(bugprone-reserved-identifier)
