#include "compiler/instrument/source_copies.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/Path.h>

#include "compiler/cache/digest.h"
#include "os/folders.h"
#include "os/private_file.h"
#include "os/process.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringRef programName = "<source>";

SetVector<DIFile*> filesOf(Module& module) {
  SetVector<DIFile*> files;
  for (Function& function : module)
    for (const Instruction& instruction : instructions(function))
      for (const DILocation* place = instruction.getDebugLoc(); place;
           place = place->getInlinedAt())
        files.insert(place->getFile());
  return files;
}

}  // namespace

bool SourceCopy::write() const {
  createPrivateFolder(folder);
  // The text is always the same, so a file that is there can be written over while it is read.
  const PrivateFolder place(folder, Links::refuse);
  return place && PrivateFile(place, name, PrivateFile::Mode::overwrite).write(text);
}

std::string_view textNotOnDisk(const DIFile& file) {
  // The front end's names for what is not on disk have angle brackets.
  if (!file.getFilename().contains('<') && !file.getDirectory().contains('<')) return {};
  const StringRef text = file.getSource().value_or("");
  // It starts the program with a #line.
  return sys::path::filename(file.getFilename()) == programName ? text.split('\n').second : text;
}

SourceCopy sourceCopyOf(std::string_view file, std::string_view text) {
  const StringRef name = sys::path::filename(file);
  return {sharedTemporaryPath(fmt::format("weft-{}-{:016x}", effectiveUserId(), digestOf(text)[0])),
          name == programName ? "program.cl" : name.str(), std::string(text)};
}

std::vector<SourceCopy> referToSourceCopies(Module& module) {
  enum FileOperand : unsigned { nameOperand, folderOperand };
  std::vector<SourceCopy> copies;
  for (DIFile* file : filesOf(module)) {
    const std::string_view text = textNotOnDisk(*file);
    if (text.empty()) continue;
    const SourceCopy& copy = copies.emplace_back(sourceCopyOf(file->getFilename(), text));
    file->replaceOperandWith(nameOperand, MDString::get(module.getContext(), copy.name));
    file->replaceOperandWith(folderOperand, MDString::get(module.getContext(), copy.folder));
  }
  return copies;
}

void writeSourceCopies(std::span<const SourceCopy> copies) {
  if (copies.empty() || !isTraced()) return;
  for (const SourceCopy& copy : copies) copy.write();
}

}  // namespace weft
