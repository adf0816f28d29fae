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

PrivateFile::PrivateFile(int folder, const std::string& name, int flags)
    : descriptor_(openat(folder, name.c_str(), flags | O_CLOEXEC | O_NONBLOCK, S_IRUSR | S_IWUSR)) {
  struct stat status{};
  isUsable_ = fstat(descriptor_, &status) == 0 && status.st_uid == geteuid() &&
              (status.st_mode & (S_IWGRP | S_IWOTH)) == 0 &&
              (flags & O_DIRECTORY || S_ISREG(status.st_mode));
  status_ = statusFrom(status);
}

PrivateFile::PrivateFile(const std::string& path, Mode mode, Links links)
    : PrivateFile(AT_FDCWD, path, flagsFor(mode, links)) {}

PrivateFile::PrivateFile(const PrivateFolder& folder, const std::string& name, Mode mode)
    : PrivateFile(folder.self_.descriptor_, name, flagsFor(mode, Links::refuse)) {}

PrivateFile::~PrivateFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

bool PrivateFile::read(std::span<char> bytes) const {
  return isUsable_ && ::read(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes);
}

bool PrivateFile::write(std::string_view bytes) const {
  return isUsable_ && ::write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes);
}

bool PrivateFile::resize(uint64_t bytes) const {
  return isUsable_ && ftruncate(descriptor_, bytes) == 0;
}

void PrivateFile::touch() const { futimens(descriptor_, nullptr); }

PrivateFolder::PrivateFolder(const std::string& path, Links links)
    : self_(AT_FDCWD, path, flagsFor(PrivateFile::Mode::read, links) | O_DIRECTORY) {}

std::vector<PrivateFolder::Entry> PrivateFolder::list(bool (*isWanted)(std::string_view)) const {
  std::vector<Entry> entries;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(
      fdopendir(openat(self_.descriptor_, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC)), closedir);
  while (const dirent* item = listing ? readdir(listing.get()) : nullptr) {
    struct stat status{};
    if (isWanted(item->d_name) &&
        fstatat(self_.descriptor_, item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
      entries.push_back({item->d_name, statusFrom(status)});
  }
  return entries;
}

bool PrivateFolder::rename(const std::string& from, const std::string& to) const {
  return renameat(self_.descriptor_, from.c_str(), self_.descriptor_, to.c_str()) == 0;
}

void PrivateFolder::remove(const std::string& name) const {
  unlinkat(self_.descriptor_, name.c_str(), 0);
}

}  // namespace weft
