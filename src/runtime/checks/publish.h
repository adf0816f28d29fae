// Sends a report to stderr, to the context's callback and to the file of WEFT_CHECK_LOG.
#pragma once

#include "runtime/checks/findings.h"
#include "runtime/objects/error_sink.h"

namespace weft {

// Does nothing if this process has sent one of the same identity.
void publishOnce(const Report& report, const ErrorSink& errors);

}  // namespace weft
