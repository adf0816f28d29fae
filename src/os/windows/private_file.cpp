#include "os/private_file.h"

#include <array>
#include <memory>

#include "os/windows/privacy.h"
#include "support/windows/wide_text.h"

namespace weft {
namespace {

using Mode = PrivateFile::Mode;

constexpr DWORD sharedWithAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

HANDLE handleFrom(intptr_t number) {
  return reinterpret_cast<HANDLE>(number);  // NOLINT(performance-no-int-to-ptr)
}

// From where the open folder lies now, and with no link on the way.
std::wstring pathIn(intptr_t folder, std::string_view name) {
  const std::wstring path = wideTextFrom([&](wchar_t* text, DWORD size) {
    return GetFinalPathNameByHandleW(handleFrom(folder), text, size, 0);
  });
  return path.empty() ? path : path + L'\\' + toUtf16(name);
}

HANDLE open(const std::wstring& path, Mode mode, Links links, bool isFolder) {
  constexpr DWORD appends = FILE_GENERIC_WRITE & ~FILE_WRITE_DATA;
  constexpr std::array<DWORD, 4> accesses = {FILE_GENERIC_READ, FILE_GENERIC_WRITE, appends,
                                             FILE_GENERIC_WRITE};
  constexpr std::array<DWORD, 4> creations = {OPEN_EXISTING, OPEN_ALWAYS, OPEN_ALWAYS, CREATE_NEW};
  const auto index = static_cast<size_t>(mode);
  return CreateFileW(path.c_str(), accesses[index] | FILE_READ_ATTRIBUTES, sharedWithAll,
                     privateAttributes(), creations[index],
                     (isFolder ? FILE_FLAG_BACKUP_SEMANTICS : 0) |
                         (links == Links::refuse ? FILE_FLAG_OPEN_REPARSE_POINT : 0),
                     nullptr);
}

// A handle to the same file with other rights.
std::unique_ptr<void, decltype(&CloseHandle)> reopen(intptr_t file, DWORD access) {
  return {ReOpenFile(handleFrom(file), access, sharedWithAll, 0), CloseHandle};
}

template <class Record>
FileStatus statusFrom(const Record& record) {
  using namespace std::chrono;
  using Ticks = duration<int64_t, std::ratio<1, 10'000'000>>;
  constexpr Ticks firstTick = sys_days(year(1601) / January / 1).time_since_epoch();
  const auto joined = [](uint64_t high, DWORD low) { return high << 32 | low; };
  const FILETIME& time = record.ftLastWriteTime;
  return {
      joined(record.nFileSizeHigh, record.nFileSizeLow),
      system_clock::time_point(firstTick + Ticks(joined(time.dwHighDateTime, time.dwLowDateTime)))};
}

}  // namespace

PrivateFile::PrivateFile(const PrivateFolder* folder, const std::string& name, Mode mode,
                         Links links, bool isFolder)
    : handle_(reinterpret_cast<intptr_t>(open(
          folder ? pathIn(folder->self_.handle_, name) : toUtf16(name), mode, links, isFolder))),
      isUsable_(false) {
  HANDLE file = handleFrom(handle_);
  BY_HANDLE_FILE_INFORMATION record{};
  if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &record)) return;
  const DWORD kinds =
      FILE_ATTRIBUTE_DIRECTORY | (links == Links::refuse ? FILE_ATTRIBUTE_REPARSE_POINT : 0);
  isUsable_ = (record.dwFileAttributes & kinds) == (isFolder ? FILE_ATTRIBUTE_DIRECTORY : 0) &&
              isPrivate(file);
  status_ = statusFrom(record);
}

PrivateFile::~PrivateFile() {
  if (handleFrom(handle_) != INVALID_HANDLE_VALUE) CloseHandle(handleFrom(handle_));
}

bool PrivateFile::read(std::span<char> bytes) const {
  DWORD count = 0;
  return isUsable_ && ReadFile(handleFrom(handle_), bytes.data(), bytes.size(), &count, nullptr) &&
         count == bytes.size();
}

bool PrivateFile::write(std::string_view bytes) const {
  DWORD count = 0;
  return isUsable_ && WriteFile(handleFrom(handle_), bytes.data(), bytes.size(), &count, nullptr) &&
         count == bytes.size();
}

// A handle that appends may do nothing else.
bool PrivateFile::resize(uint64_t bytes) const {
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<LONGLONG>(bytes);
  return isUsable_ && SetFileInformationByHandle(reopen(handle_, GENERIC_WRITE).get(),
                                                 FileEndOfFileInfo, &end, sizeof end);
}

void PrivateFile::touch() const {
  FILETIME now;
  GetSystemTimeAsFileTime(&now);
  SetFileTime(reopen(handle_, FILE_WRITE_ATTRIBUTES).get(), nullptr, nullptr, &now);
}

std::vector<PrivateFolder::Entry> PrivateFolder::list(bool (*isWanted)(std::string_view)) const {
  std::vector<Entry> entries;
  WIN32_FIND_DATAW item;
  HANDLE first = FindFirstFileW(pathIn(self_.handle_, "*").c_str(), &item);
  if (first == INVALID_HANDLE_VALUE) return entries;
  const std::unique_ptr<void, decltype(&FindClose)> listing(first, FindClose);
  do {
    if (std::string name = toUtf8(item.cFileName); isWanted(name))
      entries.push_back({std::move(name), statusFrom(item)});
  } while (FindNextFileW(listing.get(), &item));
  return entries;
}

bool PrivateFolder::rename(const std::string& from, const std::string& to) const {
  return MoveFileExW(pathIn(self_.handle_, from).c_str(), pathIn(self_.handle_, to).c_str(),
                     MOVEFILE_REPLACE_EXISTING);
}

void PrivateFolder::remove(const std::string& name) const {
  DeleteFileW(pathIn(self_.handle_, name).c_str());
}

}  // namespace weft
