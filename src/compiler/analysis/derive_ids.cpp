#include "compiler/analysis/derive_ids.h"

#include "compiler/ir/item_parameters.h"
#include "compiler/ir/launch_fields.h"

namespace weft {

using namespace llvm;

void deriveIds(Function& kernel, const VariantKey& key) {
  IRBuilder<> builder(&kernel.getEntryBlock().front());
  const LaunchFields launch(builder, itemParameter(kernel, launchParameter), key);
  Value* rest = itemParameter(kernel, linearIdParameter);
  size_t restCount = key.groupCapacity;
  for (unsigned i = 0; i < 3; ++i) {
    Value* size = builder.CreateTrunc(launch.localSize(i), builder.getInt32Ty());
    Value* local = builder.getInt32(0);
    if (key.localSize ? (*key.localSize)[i] == restCount : i == 2) {
      std::swap(local, rest);
    } else if (size != builder.getInt32(1)) {
      local = builder.CreateURem(rest, size);
      rest = builder.CreateUDiv(rest, size);
    }
    if (key.localSize) restCount /= (*key.localSize)[i];
    itemParameter(kernel, localIdParameter + i)->replaceAllUsesWith(local);

    Value* group =
        builder.CreateZExt(itemParameter(kernel, groupIdParameter + i), builder.getInt64Ty());
    Value* start = builder.CreateMul(group, launch.enqueuedLocalSize(i));
    start = builder.CreateAdd(start, launch.globalOffset(i));
    // Each width gets a sum of its own: an extension of a sum would have to be proven not to wrap.
    const auto globalId = [&](Type* type) {
      Value* first = builder.CreateTrunc(start, type);
      return builder.CreateNSWAdd(first, builder.CreateZExt(local, type));
    };
    Argument* global = itemParameter(kernel, globalIdParameter + i);
    for (User* user : global->users())
      if (isa<ZExtInst, SExtInst>(user) && user->getType()->isIntegerTy(64))
        user->replaceAllUsesWith(globalId(user->getType()));
    global->replaceAllUsesWith(globalId(global->getType()));
  }
}

}  // namespace weft
