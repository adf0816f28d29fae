// Some extensions have hundreds of functions, which would take longer to declare than most programs
// take to compile. So they are declared only in a second attempt, after Clang has missed one. This
// also leaves their names free for programs that have functions of their own.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace weft {

inline constexpr llvm::StringLiteral rareBuiltinsPath = "/<weft>/weft_rare.h";

// Whether the log of a failed attempt names a function that this header may declare.
bool missesRareBuiltin(llvm::StringRef log);

}  // namespace weft
