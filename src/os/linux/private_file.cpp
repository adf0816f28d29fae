#include "os/private_file.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <memory>

namespace weft {
namespace {

int flagsFor(PrivateFile::Mode mode, Links links) {
  constexpr int writes = O_WRONLY | O_CREAT;
  constexpr std::array byMode = {O_RDONLY, writes, writes | O_APPEND, writes | O_EXCL};
  return byMode[static_cast<size_t>(mode)] | (links == Links::refuse ? O_NOFOLLOW : 0);
}

FileStatus statusFrom(const struct stat& status) {
  using namespace std::chrono;
  const auto sinceEpoch = seconds(status.st_mtim.tv_sec) + nanoseconds(status.st_mtim.tv_nsec);
  return {static_cast<uint64_t>(status.st_size), system_clock::time_point(sinceEpoch)};
}

}  // namespace

PrivateFile::PrivateFile(const PrivateFolder* folder, const std::string& name, Mode mode,
                         Links links, bool isFolder)
    : handle_(openat(folder ? folder->self_.handle_ : AT_FDCWD, name.c_str(),
                     flagsFor(mode, links) | (isFolder ? O_DIRECTORY : 0) | O_CLOEXEC | O_NONBLOCK,
                     S_IRUSR | S_IWUSR)) {
  struct stat status{};
  isUsable_ = fstat(handle_, &status) == 0 && status.st_uid == geteuid() &&
              (status.st_mode & (S_IWGRP | S_IWOTH)) == 0 && (isFolder || S_ISREG(status.st_mode));
  status_ = statusFrom(status);
}

PrivateFile::~PrivateFile() {
  if (handle_ >= 0) close(handle_);
}

bool PrivateFile::read(std::span<char> bytes) const {
  return isUsable_ && ::read(handle_, bytes.data(), bytes.size()) == std::ssize(bytes);
}

bool PrivateFile::write(std::string_view bytes) const {
  return isUsable_ && ::write(handle_, bytes.data(), bytes.size()) == std::ssize(bytes);
}

bool PrivateFile::resize(uint64_t bytes) const {
  return isUsable_ && ftruncate(handle_, bytes) == 0;
}

void PrivateFile::touch() const { futimens(handle_, nullptr); }

std::vector<PrivateFolder::Entry> PrivateFolder::list(bool (*isWanted)(std::string_view)) const {
  std::vector<Entry> entries;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(
      fdopendir(openat(self_.handle_, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC)), closedir);
  while (const dirent* item = listing ? readdir(listing.get()) : nullptr) {
    struct stat status{};
    if (isWanted(item->d_name) &&
        fstatat(self_.handle_, item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
      entries.push_back({item->d_name, statusFrom(status)});
  }
  return entries;
}

bool PrivateFolder::rename(const std::string& from, const std::string& to) const {
  return renameat(self_.handle_, from.c_str(), self_.handle_, to.c_str()) == 0;
}

void PrivateFolder::remove(const std::string& name) const {
  unlinkat(self_.handle_, name.c_str(), 0);
}

}  // namespace weft
