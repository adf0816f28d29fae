// Words a failure and sends it to the application.
#include "runtime/objects/error_sink.h"

#include <cstdio>
#include <new>

#include "support/error.h"
#include "support/error_names.h"
#include "support/log.h"

namespace weft {

void ErrorSink::report(const char* action, cl_int code, const char* cause) const noexcept {
  if (!callback && !isLogged(LogLevel::errors)) return;
  char sentence[1024];
  std::snprintf(sentence, sizeof sentence, "%s failed with %s: %s", action, errorName(code), cause);
  logLine(LogLevel::errors, sentence);
  if (callback) callback(sentence, nullptr, 0, userData);
}

cl_int ErrorSink::reportException(const char* action) const noexcept {
  const auto send = [&](cl_int code, const char* cause) {
    report(action, code, cause);
    return code;
  };
  try {
    throw;
  } catch (const Error& error) {
    return send(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return send(CL_OUT_OF_HOST_MEMORY, "the process is out of memory");
  } catch (const std::length_error&) {
    return send(CL_OUT_OF_HOST_MEMORY, "a size or count is too large to allocate");
  } catch (const std::exception& error) {
    return send(CL_OUT_OF_RESOURCES, error.what());
  } catch (...) {
    return send(CL_OUT_OF_RESOURCES, "one of the application's functions threw an exception");
  }
}

}  // namespace weft
