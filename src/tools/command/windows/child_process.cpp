#include "tools/command/child_process.h"

#include <fmt/format.h>

#include "tools/cli/command_line.h"
#include "tools/command/windows/error_text.h"

namespace weft {
namespace {

// As the C runtime reads it back: backslashes count double only before a quote.
std::string quoted(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\n\v\"") == std::string::npos) return word;
  std::string text = "\"";
  size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') text.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text.append(backslashes, '\\') + '"';
}

// Windows would hand a batch file to cmd, which reads commands into any word, however it is quoted.
bool isBatchFile(std::string name) {
  name.erase(name.find_last_not_of(". ") + 1);
  const char* extension = name.c_str() + name.size() - std::min<size_t>(name.size(), 4);
  return _stricmp(extension, ".bat") == 0 || _stricmp(extension, ".cmd") == 0;
}

}  // namespace

void becomeProcess(const std::vector<std::string>& words) { std::exit(runProcess(words)); }

int runProcess(const std::vector<std::string>& words) {
  if (isBatchFile(words[0]))
    throw Stop(exitCannotRun, fmt::format("{0} is a batch file; run `cmd /c {0}`", words[0]));
  std::wstring line;
  for (const std::string& word : words) line += toUtf16(quoted(word)) + L' ';
  line.pop_back();

  // The console tells the program itself of Ctrl+C, and it then still gets its report.
  SetConsoleCtrlHandler([](DWORD) { return TRUE; }, TRUE);
  STARTUPINFOW start{.cb = sizeof start};
  PROCESS_INFORMATION child{};
  if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start,
                      &child)) {
    const DWORD error = GetLastError();
    throw Stop(error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND ? exitNotFound
                                                                              : exitCannotRun,
               fmt::format("cannot run {}: {}", words[0], errorText(error)));
  }
  WaitForSingleObject(child.hProcess, INFINITE);
  DWORD status = exitFailure;
  GetExitCodeProcess(child.hProcess, &status);
  CloseHandle(child.hThread);
  CloseHandle(child.hProcess);
  return static_cast<int>(status);
}

}  // namespace weft
