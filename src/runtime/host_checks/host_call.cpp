#include "runtime/host_checks/host_call.h"

#include <utility>

#include "os/caller.h"

namespace weft {
namespace {

thread_local const char* innermost = CallSite().function;

}  // namespace

const char* HostCall::enter(const char* function) noexcept {
  return std::exchange(innermost, function);
}

CallSite HostCall::current() { return {innermost, callerOfDriver()}; }

}  // namespace weft
