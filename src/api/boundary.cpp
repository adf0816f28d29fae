// Finds the callback for a failed call.
#include "api/boundary.h"

#include "runtime/host_checks/failed_calls.h"

namespace weft {

cl_int ErrorTarget::reportException(const char* call) const noexcept {
  const ErrorSink* sink = handle_ && handle_->isLive() ? handle_->errorSink : sink_;
  const cl_int code = (sink ? *sink : ErrorSink{}).reportException(call);
  if (checksHost()) checkFailedCall(call, code);
  return code;
}

}  // namespace weft
