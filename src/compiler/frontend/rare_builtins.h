// Some extensions have hundreds of functions, which would take longer to declare than most programs
// take to compile. So they are declared only in a second attempt, after Clang has missed one. This
// also leaves their names free for programs that have functions of their own.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace weft {

inline constexpr llvm::StringLiteral rareBuiltinsPath = "//<weft>/weft_rare.h";

// Whether that header may declare a function of this name.
bool mayBeRareBuiltin(llvm::StringRef name);

}  // namespace weft
