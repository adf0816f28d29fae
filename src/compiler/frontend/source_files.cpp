#include "compiler/frontend/source_files.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include "embedded/weft_kernel_headers.h"
#include "support/system.h"

namespace weft {

using namespace llvm;

namespace {

// Clang takes two paths with one identity for the same file.
struct Contents {
  std::string text;
  uint64_t identity;
};

vfs::Status statusOf(const Twine& path, const Contents& contents, sys::fs::file_type type) {
  const sys::fs::UniqueID id(static_cast<uint64_t>(type), contents.identity);
  return {path, id, {}, 0, 0, contents.text.size(), type, sys::fs::all_all};
}

class OpenFile final : public vfs::File {
 public:
  OpenFile(std::string path, const Contents& contents)
      : path_(std::move(path)), contents_(contents) {}

  ErrorOr<vfs::Status> status() override {
    return statusOf(path_, contents_, sys::fs::file_type::regular_file);
  }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine&, int64_t, bool, bool) override {
    return MemoryBuffer::getMemBuffer(contents_.text, path_);
  }
  std::error_code close() override { return {}; }

 private:
  std::string path_;
  const Contents& contents_;
};

// Only the disk has symbolic links, which give ".." a meaning of its own.
std::string canonical(const Twine& path) {
  SmallString<256> result;
  path.toVector(result);
  sys::path::remove_dots(result, result.starts_with(programFolder));
  return result.str().str();
}

class SourceFiles final : public vfs::FileSystem {
 public:
  SourceFiles(SourceUnit& unit, Surroundings* surroundings)
      : unit_(unit), surroundings_(surroundings) {
    for (const auto& [name, contents] : kernelHeaders())
      add(sys::path::parent_path(preludePath) + "/" + name, contents);
    add(sourcePath, "#line 1 \"<source>\"\n" + unit.text);
    for (const auto& [name, text] : unit.embeddedHeaders)
      add(sys::path::is_absolute(name) ? name : (programFolder + "/" + name).str(), text);
    for (const auto& [path, text] : unit.includedFiles) {
      addFromDisk(path, text);
      if (isWindows && path.starts_with('/')) addFromDisk(rootFolder + path, text);
    }
  }

  // Whatever is not a file passes for a folder, so that only files need be recorded.
  ErrorOr<vfs::Status> status(const Twine& path) override {
    if (auto file = openFileForRead(path)) return (*file)->status();
    return statusOf(path, {"", xxh3_64bits(canonical(path))}, sys::fs::file_type::directory_file);
  }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine& path) override {
    const std::string name = canonical(path);
    if (!files_.contains(name))
      if (const std::error_code error = readFromDisk(name)) return error;
    return std::make_unique<OpenFile>(path.str(), files_[name]);
  }

  vfs::directory_iterator dir_begin(const Twine&, std::error_code&) override { return {}; }
  std::error_code setCurrentWorkingDirectory(const Twine&) override { return {}; }
  ErrorOr<std::string> getCurrentWorkingDirectory() const override { return "/"; }

 private:
  // The first file of a name stays.
  void add(const Twine& path, std::string_view text) {
    const std::string name = canonical(path);
    files_.try_emplace(name, Contents{std::string(text), xxh3_64bits(name)});
  }

  // readInclude gives two paths the same text only if they are to count as one file.
  void addFromDisk(const Twine& path, const std::string& text) {
    files_.try_emplace(canonical(path), Contents{text, xxh3_64bits(text)});
  }

  std::error_code readFromDisk(const std::string& path) {
    if (!surroundings_ || path.starts_with("/<") || path.starts_with("//<"))
      return std::make_error_code(std::errc::no_such_file_or_directory);
    const ErrorOr<std::string> text = readInclude(path, *surroundings_, unit_);
    if (text) addFromDisk(path, *text);
    return text.getError();
  }

  SourceUnit& unit_;
  Surroundings* surroundings_;
  StringMap<Contents> files_;
};

}  // namespace

IntrusiveRefCntPtr<vfs::FileSystem> sourceFiles(SourceUnit& unit, Surroundings* surroundings) {
  return makeIntrusiveRefCnt<SourceFiles>(unit, surroundings);
}

}  // namespace weft
