// Finds the callback for a failed call.
#include "api/boundary.h"

namespace weft {

cl_int ErrorTarget::reportException(const char* call) const noexcept {
  const ErrorSink* sink = handle_ && handle_->isLive() ? handle_->errorSink : sink_;
  return (sink ? *sink : ErrorSink{}).reportException(call);
}

}  // namespace weft
