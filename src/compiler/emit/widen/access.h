// A load or a store that is being widened.
#pragma once

#include "compiler/analysis/access_form.h"
#include "compiler/emit/widen/packet.h"

namespace weft {

struct Access {
  Access(Packet& packet, llvm::Instruction& original)
      : packet(packet),
        original(original),
        pointer(getLoadStorePointerOperand(&original)),
        item(getLoadStoreType(&original), packet.dataLayout()),
        alignment(commonAlignment(getLoadStoreAlignment(&original), item.elementBytes)),
        stored(isa<llvm::StoreInst>(original) ? packet.wide(original.getOperand(0)) : nullptr) {}

  // Passes on what the original says about aliasing.
  llvm::Value* tagged(llvm::Instruction* made) const {
    made->copyMetadata(original,
                       {llvm::LLVMContext::MD_tbaa, llvm::LLVMContext::MD_invariant_load});
    return made;
  }

  llvm::Value* load(llvm::Type* type, llvm::Value* address) const {
    return tagged(
        packet.builder().CreateAlignedLoad(type, address, alignment, original.isVolatile()));
  }

  llvm::Value* store(llvm::Value* value, llvm::Value* address) const {
    return tagged(
        packet.builder().CreateAlignedStore(value, address, alignment, original.isVolatile()));
  }

  Packet& packet;
  llvm::Instruction& original;
  llvm::Value* pointer;
  Item item;
  llvm::Align alignment;
  llvm::Value* stored;  // Wide; null for a load.
};

}  // namespace weft
