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

std::vector<SourceCopy> referToSourceCopies(Module& module) {
  enum FileOperand : unsigned { nameOperand, folderOperand };
  std::vector<SourceCopy> copies;
  for (DIFile* file : filesOf(module)) {
    // The front end's names for what is not on disk have angle brackets.
    StringRef text = file->getSource().value_or("");
    if (text.empty() || (!file->getFilename().contains('<') && !file->getDirectory().contains('<')))
      continue;
    const StringRef name = sys::path::filename(file->getFilename());
    const bool isProgram = name == "<source>";
    if (isProgram) text = text.split('\n').second;  // The front end starts it with a #line.
    const SourceCopy& copy = copies.emplace_back(
        sharedTemporaryPath(fmt::format("weft-{}-{:016x}", effectiveUserId(), digestOf(text)[0])),
        isProgram ? "program.cl" : name.str(), text.str());
    file->replaceOperandWith(nameOperand, MDString::get(module.getContext(), copy.name));
    file->replaceOperandWith(folderOperand, MDString::get(module.getContext(), copy.folder));
  }
  return copies;
}

void writeSourceCopies(std::span<const SourceCopy> copies) {
  if (copies.empty() || !isTraced()) return;
  for (const SourceCopy& copy : copies) {
    createPrivateFolder(copy.folder);
    // The text is always the same, so a file that is there can be written over while it is read.
    if (const PrivateFolder folder(copy.folder, Links::refuse); folder)
      PrivateFile(folder, copy.name, PrivateFile::Mode::overwrite).write(copy.text);
  }
}

}  // namespace weft
