#include "compiler/frontend/rare_builtins.h"

#include <llvm/ADT/STLExtras.h>

namespace weft {

bool mayBeRareBuiltin(llvm::StringRef name) {
  constexpr llvm::StringRef prefixes[] = {"intel_sub_group_", "work_group_reduce_",
                                          "work_group_scan_"};
  return llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return name.starts_with(prefix); });
}

}  // namespace weft
