// Each C runtime has descriptors of its own. After a redirection in one, those of another hold a
// closed handle, whose number may go to any file. Only the process's own handles are kept current.
#include "support/standard_streams.h"

#include <windows.h>

#include <cerrno>
#include <cstdio>

namespace weft {
namespace {

void* ofUniversalRuntime(const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"ucrtbase.dll"), name));
}

// In both of the system's runtimes.
void flushApplications(StandardStream stream) {
  static auto* const fileOf =
      reinterpret_cast<void* (*)(unsigned)>(ofUniversalRuntime("__acrt_iob_func"));
  static auto* const flush = reinterpret_cast<int (*)(void*)>(ofUniversalRuntime("fflush"));
  flush(fileOf(stream == StandardStream::output ? 1 : 2));
  std::fflush(stream == StandardStream::output ? stdout : stderr);
}

}  // namespace

bool writeTo(StandardStream stream, std::string_view bytes) noexcept {
  flushApplications(stream);
  HANDLE file =
      GetStdHandle(stream == StandardStream::output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
  DWORD count = 0;
  if (WriteFile(file, bytes.data(), bytes.size(), &count, nullptr) && count == bytes.size())
    return true;
  errno = EIO;
  return false;
}

bool flushStandardOutput() noexcept { return true; }

}  // namespace weft
