#include "tools/command/quarantine.h"

#include <fmt/format.h>

#include <windows.h>

#include <future>
#include <thread>

namespace weft {
namespace {

thread_local std::promise<std::string>* answer;

// The thread stays where it crashed.
LONG WINAPI reportCrash(EXCEPTION_POINTERS* crash) {
  if (!answer) return EXCEPTION_CONTINUE_SEARCH;
  answer->set_exception(std::make_exception_ptr(std::runtime_error(
      fmt::format("it crashes with the code {:#x}", crash->ExceptionRecord->ExceptionCode))));
  while (true) Sleep(INFINITE);
}

void attempt(const std::function<std::string()>& work, std::promise<std::string> promise) {
  answer = &promise;
  try {
    promise.set_value(work());
  } catch (const std::exception& error) {
    promise.set_exception(std::make_exception_ptr(std::runtime_error(error.what())));
  }
  answer = nullptr;
}

}  // namespace

std::string inQuarantine(const std::function<std::string()>& work) {
  SetUnhandledExceptionFilter(reportCrash);
  std::promise<std::string> promise;
  std::future<std::string> result = promise.get_future();
  std::thread(attempt, work, std::move(promise)).detach();
  if (result.wait_for(std::chrono::seconds(30)) == std::future_status::timeout)
    throw std::runtime_error("it hangs");
  return result.get();
}

}  // namespace weft
