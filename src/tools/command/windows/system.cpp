#include "tools/command/system.h"

#include <fmt/format.h>

#include <windows.h>

// After windows.h, whose types it uses.
#include <shellapi.h>

#include "os/folders.h"
#include "os/process.h"
#include "os/timer.h"
#include "os/windows/modules.h"
#include "os/windows/privacy.h"
#include "tools/command/windows/error_text.h"

namespace weft {

// What main is given has lost all that the system's code page lacks.
std::vector<std::string> wordsOfCommandLine(int, char**) {
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> words;
  for (int i = 1; i < count; ++i) words.push_back(toUtf8(wide[i]));
  LocalFree(static_cast<void*>(wide));
  return words;
}

std::filesystem::path pathOfCommand() { return pathOf(nullptr); }

std::filesystem::path createTemporaryFolder() {
  std::filesystem::path folder =
      sharedTemporaryPath(fmt::format("weft-{}-{}", processId(), timerNanoseconds()));
  if (CreateDirectoryW(folder.c_str(), privateAttributes())) return folder;
  const std::string cause = errorText();
  throw std::runtime_error(fmt::format("cannot create {}: {}", folder.string(), cause));
}

std::optional<std::string> obstacleToWriting(const std::filesystem::path& folder) {
  HANDLE handle = CreateFileW(folder.c_str(), FILE_ADD_FILE | FILE_ADD_SUBDIRECTORY,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (handle == INVALID_HANDLE_VALUE) return errorText();
  CloseHandle(handle);
  return std::nullopt;
}

void setVariable(const char* name, const std::optional<std::string>& value) {
  SetEnvironmentVariableW(toUtf16(name).c_str(), value ? toUtf16(*value).c_str() : nullptr);
}

std::vector<std::string> namesOfVariables() {
  std::vector<std::string> names;
  wchar_t* block = GetEnvironmentStringsW();
  for (const wchar_t* entry = block; entry && *entry; entry += std::wcslen(entry) + 1)
    names.push_back(toUtf8({entry, std::wcscspn(entry, L"=")}));
  FreeEnvironmentStringsW(block);
  return names;
}

const SystemTerms systemTerms = {
    .loader = "OpenCL.dll",
    .howToGetLoader = "Every graphics driver brings OpenCL.dll, and so does Khronos's OpenCL SDK.",
    .howToTraceLoader = "OCL_ICD_ENABLE_TRACE=1 shows its search.",
    .howToAvoidOthers = "OCL_ICD_ENABLE_TRACE=1 shows which it loads last.",
    .noCacheFolder = "LOCALAPPDATA names no folder",
};

}  // namespace weft
