#include "compiler/instrument/source_copies.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/Path.h>

#include <fstream>

#include "compiler/cache/digest.h"
#include "os/private_file.h"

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

bool isTraced() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "TracerPid:") continue;
  return status >> word && word != "0";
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
    const SourceCopy& copy =
        copies.emplace_back(fmt::format("/tmp/weft-{}-{:016x}", geteuid(), digestOf(text)[0]),
                            isProgram ? "program.cl" : name.str(), text.str());
    file->replaceOperandWith(nameOperand, MDString::get(module.getContext(), copy.name));
    file->replaceOperandWith(folderOperand, MDString::get(module.getContext(), copy.folder));
  }
  return copies;
}

void writeSourceCopies(std::span<const SourceCopy> copies) {
  if (copies.empty() || !isTraced()) return;
  for (const SourceCopy& copy : copies) {
    mkdir(copy.folder.c_str(), S_IRWXU);
    // The text is always the same, so a file that is there can be written over while it is read.
    if (const PrivateFile folder(AT_FDCWD, copy.folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
        folder)
      PrivateFile(folder.descriptor(), copy.name, O_WRONLY | O_CREAT | O_NOFOLLOW).write(copy.text);
  }
}

}  // namespace weft
