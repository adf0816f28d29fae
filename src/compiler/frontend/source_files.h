// The files that one compilation can see.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "compiler/frontend/surroundings.h"

namespace weft {

// The source lies beside its embedded headers, so that an #include finds those first.
inline constexpr llvm::StringLiteral programFolder = "/<program>";
inline constexpr llvm::StringLiteral sourcePath = "/<program>/<source>";
// Windows takes a path with no drive for a relative one, and so looks for it in every folder. This
// last one has the files that a program from Linux has included by such a path.
inline constexpr llvm::StringLiteral rootFolder = "/<root>";
// Two slashes make a path absolute on Windows too.
inline constexpr llvm::StringLiteral preludePath = "//<weft>/weft_extra.h";
inline constexpr llvm::StringLiteral genericBuiltinsPath = "//<weft>/weft_generic.h";

// Without `surroundings`, the disk is not read: the unit's includedFiles stand for it.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> sourceFiles(SourceUnit& unit,
                                                            Surroundings* surroundings);

}  // namespace weft
