#include "compiler/frontend/surroundings.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include "compiler/frontend/source_text.h"

namespace weft {

using namespace llvm;

namespace {

ErrorOr<std::string> readText(const std::string& path) {
  // Reading a device or a pipe might never end.
  if (!sys::fs::is_regular_file(path)) return std::errc::no_such_file_or_directory;
  if (uint64_t size = 0; !sys::fs::file_size(path, size) && size > largestSource)
    return std::errc::file_too_large;
  // A volatile file is copied, not mapped, so nothing happens if it shrinks meanwhile.
  const auto contents = MemoryBuffer::getFile(path, /*IsText=*/false,
                                              /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  if (!contents) return contents.getError();
  return decodeSource((*contents)->getBuffer());
}

bool saysPragmaOnce(StringRef text) {
  return text.contains("once") && Regex(R"([Pp]ragma[[:space:]("]+once)").match(text);
}

// A saved program has only the texts of its files, so Clang tells files apart by their texts. A
// text that an earlier file has too therefore gets empty lines at its end, and an #include in it
// then finds its own neighbours. Only for `#pragma once` do two paths have to mean one file.
ErrorOr<std::string> readDistinctText(const std::string& path, ArrayRef<SourceFile> earlier) {
  ErrorOr<std::string> text = readText(path);
  if (!text) return text;
  for (const SourceFile& file : earlier)
    if (file.text.starts_with(*text) && saysPragmaOnce(*text) &&
        sys::fs::equivalent(file.name, path))
      return file.text;
  while (std::ranges::find(earlier, *text, &SourceFile::text) != earlier.end()) *text += '\n';
  return text;
}

std::optional<Digest> digestIfRead(const ErrorOr<std::string>& text) {
  return text ? std::optional(digestOf(*text)) : std::nullopt;
}

}  // namespace

ErrorOr<std::string> readInclude(const std::string& path, Surroundings& surroundings,
                                 SourceUnit& unit) {
  ErrorOr<std::string> text = readDistinctText(path, unit.includedFiles);
  surroundings.files.push_back({path, digestIfRead(text)});
  if (text) unit.includedFiles.push_back({path, *text});
  return text;
}

bool readAgain(const Surroundings& surroundings, SourceUnit& unit) {
  std::vector<SourceFile> files;
  for (const auto& [path, contents] : surroundings.files) {
    ErrorOr<std::string> text = readDistinctText(path, files);
    if (digestIfRead(text) != contents) return false;
    if (text) files.push_back({path, std::move(*text)});
  }
  std::ranges::move(files, std::back_inserter(unit.includedFiles));
  return true;
}

}  // namespace weft
