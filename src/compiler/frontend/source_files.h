// The files that one compilation can see.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "compiler/frontend/binary.h"

namespace weft {

// The source lies beside its embedded headers, so that an #include finds those first.
inline constexpr llvm::StringLiteral programFolder = "/<program>";
inline constexpr llvm::StringLiteral sourcePath = "/<program>/<source>";
inline constexpr llvm::StringLiteral preludePath = "/<weft>/weft_extra.h";

enum class Includes {
  fromDisk,  // Each file that is read is added to the unit's includedFiles.
  recorded,  // Only the unit's includedFiles exist.
};

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> sourceFiles(SourceUnit& unit, Includes includes);

}  // namespace weft
