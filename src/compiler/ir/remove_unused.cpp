#include "compiler/ir/remove_unused.h"

namespace weft {

using namespace llvm;

void removeUnused(Module& module) {
  for (bool removed = true; removed;) {
    removed = false;
    for (GlobalObject& object : make_early_inc_range(module.global_objects())) {
      object.removeDeadConstantUsers();
      if (!object.use_empty() || !(object.isDeclaration() || object.isDiscardableIfUnused()))
        continue;
      object.eraseFromParent();
      removed = true;
    }
  }
}

}  // namespace weft
