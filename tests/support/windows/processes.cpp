#include "support/processes.h"

#include <gmock/gmock.h>

#include <windows.h>

// After windows.h, whose types it uses.
#include <psapi.h>

#include <filesystem>
#include <regex>
#include <thread>

#include "support/environment.h"

namespace weft::test {

testing::Matcher<const std::string&> containsPattern(const std::string& pattern) {
  return testing::Truly([expression = std::regex(pattern)](const std::string& text) {
    return std::regex_search(text, expression);
  });
}

void endProcessInTwoMinutes() {
  std::thread([] { Sleep(120'000), TerminateProcess(GetCurrentProcess(), 1); }).detach();
}

void useCacheIn(const std::string& folder) {
  setVariable("WEFT_CACHE_SIZE", "");
  SetEnvironmentVariableW(L"LOCALAPPDATA", std::filesystem::path(folder).c_str());
}

// Wine takes this limit, but does not enforce it.
void allowOnlyMoreMemory(size_t bytes) {
  PROCESS_MEMORY_COUNTERS used{};
  GetProcessMemoryInfo(GetCurrentProcess(), &used, sizeof used);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limit{.ProcessMemoryLimit = used.PagefileUsage + bytes};
  limit.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY;
  HANDLE job = CreateJobObjectW(nullptr, nullptr);
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limit, sizeof limit);
  AssignProcessToJobObject(job, GetCurrentProcess());
}

void confineToOneCpu() {
  SetProcessAffinityMask(GetCurrentProcess(), DWORD_PTR{1} << GetCurrentProcessorNumber());
}

void onThreadWithStack(size_t bytes, std::function<void()> body) {
  const auto run = [](void* given) -> DWORD {
    return (*static_cast<std::function<void()>*>(given))(), 0;
  };
  HANDLE thread =
      CreateThread(nullptr, bytes, run, &body, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
}

}  // namespace weft::test
