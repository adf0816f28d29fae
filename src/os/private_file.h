// Files in places where other users can write too.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <string>

namespace weft {

// A file or folder that only this user can have written. Any other counts as not there.
class PrivateFile {
 public:
  PrivateFile(int folder, const std::string& name, int flags)
      : descriptor_(
            openat(folder, name.c_str(), flags | O_CLOEXEC | O_NONBLOCK, S_IRUSR | S_IWUSR)) {
    isUsable_ = fstat(descriptor_, &status_) == 0 && status_.st_uid == geteuid() &&
                (status_.st_mode & (S_IWGRP | S_IWOTH)) == 0 &&
                (flags & O_DIRECTORY || S_ISREG(status_.st_mode));
  }
  PrivateFile(const PrivateFile&) = delete;
  ~PrivateFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  explicit operator bool() const { return isUsable_; }
  int descriptor() const { return descriptor_; }
  const struct stat& status() const { return status_; }

  bool write(std::string_view bytes) const {
    return isUsable_ && ::write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes);
  }

 private:
  int descriptor_;
  struct stat status_{};
  bool isUsable_;
};

}  // namespace weft
