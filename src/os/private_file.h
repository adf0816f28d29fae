// Files in places where other users can write too. Only a file or folder that nobody but this user
// can have written is usable. Any other counts as not there.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace weft {

enum class Links { follow, refuse };

struct FileStatus {
  uint64_t bytes = 0;
  std::chrono::system_clock::time_point modified;
};

class PrivateFolder;

class PrivateFile {
 public:
  // `overwrite` and `append` create a file that is missing; `create` refuses one that is not.
  enum class Mode { read, overwrite, append, create };

  PrivateFile(const std::string& path, Mode mode, Links links)
      : PrivateFile(nullptr, path, mode, links, false) {}
  // Refuses a symbolic link.
  PrivateFile(const PrivateFolder& folder, const std::string& name, Mode mode)
      : PrivateFile(&folder, name, mode, Links::refuse, false) {}
  PrivateFile(const PrivateFile&) = delete;
  ~PrivateFile();

  explicit operator bool() const { return isUsable_; }
  // As it was when the file was opened.
  const FileStatus& status() const { return status_; }

  // Each is one system call, and returns whether that did all that was asked.
  bool read(std::span<char> bytes) const;
  bool write(std::string_view bytes) const;
  bool resize(uint64_t bytes) const;
  // Sets the time of modification to the present.
  void touch() const;

 private:
  friend PrivateFolder;
  // Without a folder, `name` is a path.
  PrivateFile(const PrivateFolder* folder, const std::string& name, Mode mode, Links links,
              bool isFolder);

  intptr_t handle_;
  FileStatus status_;
  bool isUsable_;
};

class PrivateFolder {
 public:
  struct Entry {
    std::string name;
    FileStatus status;
  };

  PrivateFolder(const std::string& path, Links links)
      : self_(nullptr, path, PrivateFile::Mode::read, links, true) {}

  explicit operator bool() const { return static_cast<bool>(self_); }

  std::vector<Entry> list(bool (*isWanted)(std::string_view name)) const;
  // Replaces any file called `to`, atomically.
  bool rename(const std::string& from, const std::string& to) const;
  void remove(const std::string& name) const;

 private:
  friend PrivateFile;
  PrivateFile self_;
};

}  // namespace weft
