// Values that hold one item for each lane of a packet.
//
// A scalar widens to a vector. A vector of N elements widens to one of lanes * N, with each lane's
// elements together, as they lie in memory. A struct or an array widens member by member.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

// One for a scalar.
unsigned elementCount(const llvm::Type* type);
llvm::Type* wideType(llvm::Type* type, unsigned lanes);

llvm::Value* splat(llvm::IRBuilder<>& builder, llvm::Value* item, unsigned lanes);
// Element i of the result is element source(i) of `vector`; a negative source leaves it open.
llvm::Value* permute(llvm::IRBuilder<>& builder, llvm::Value* vector, unsigned count,
                     llvm::function_ref<int(unsigned)> source);
llvm::Value* slice(llvm::IRBuilder<>& builder, llvm::Value* vector, unsigned first, unsigned count);
llvm::Value* repeatEach(llvm::IRBuilder<>& builder, llvm::Value* vector, unsigned times);
// Joins a power of two of wide values of one type.
llvm::Value* concatenate(llvm::IRBuilder<>& builder, llvm::ArrayRef<llvm::Value*> parts);
llvm::Value* blend(llvm::IRBuilder<>& builder, llvm::Value* mask, llvm::Value* whereSet,
                   llvm::Value* otherwise);

llvm::Value* extractLane(llvm::IRBuilder<>& builder, llvm::Value* wide, llvm::Type* itemType,
                         llvm::Value* lane);
llvm::Value* insertLane(llvm::IRBuilder<>& builder, llvm::Value* wide, llvm::Value* item,
                        llvm::Value* lane);
llvm::Value* fromLanes(llvm::IRBuilder<>& builder, llvm::ArrayRef<llvm::Value*> items);

llvm::Value* anyLane(llvm::IRBuilder<>& builder, llvm::Value* mask);
llvm::Value* allLanes(llvm::IRBuilder<>& builder, llvm::Value* mask);
// An integer with a bit for each lane.
llvm::Value* laneBits(llvm::IRBuilder<>& builder, llvm::Value* mask);
// The place, as an i64, of a bit of an integer that is not zero.
llvm::Value* firstSetBit(llvm::IRBuilder<>& builder, llvm::Value* bits);
llvm::Value* lastSetBit(llvm::IRBuilder<>& builder, llvm::Value* bits);

}  // namespace weft
