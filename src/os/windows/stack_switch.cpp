#include "os/stack_switch.h"

#include <windows.h>

#include <exception>

namespace weft {
namespace {

thread_local void* callersFiber;

}  // namespace

// A fiber's stack is committed as it grows, and exceptions work on it.
bool runOnOtherStack(void (*work)()) {
  const bool wasFiber = IsThreadAFiber();
  callersFiber = wasFiber ? GetCurrentFiber() : ConvertThreadToFiber(nullptr);
  if (!callersFiber) return false;
  constexpr size_t committedBytes = size_t{256} << 10;
  void* fiber = CreateFiberEx(
      committedBytes, largeStackBytes, 0,
      [](void* given) { reinterpret_cast<void (*)()>(given)(); }, reinterpret_cast<void*>(work));
  if (fiber) {
    SwitchToFiber(fiber);
    DeleteFiber(fiber);
  }
  if (!wasFiber) ConvertFiberToThread();
  return fiber != nullptr;
}

void leaveOtherStack() {
  SwitchToFiber(callersFiber);
  std::terminate();
}

}  // namespace weft
