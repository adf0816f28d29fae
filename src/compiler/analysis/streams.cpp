#include "compiler/analysis/streams.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/ir/address_space.h"
#include "compiler/ir/buffer_attributes.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

// Accesses that lie this close belong to one stream.
constexpr int64_t streamWidth = 4 * limits::cacheLine;
// More would crowd each other out of the first level of cache, so they go to the second, and stores
// are left out.
constexpr size_t fewStreams = 16;
constexpr StringLiteral oneOfFewMark = "weft.stream";
constexpr StringLiteral oneOfManyMark = "weft.streams";

}  // namespace

SmallVector<Instruction*> findStreams(Function& kernel, const CodeSummary& summary,
                                      unsigned dimension) {
  DenseSet<std::pair<uint64_t, int64_t>> seen;
  SmallVector<Instruction*> streams;
  for (Instruction& instruction : instructions(kernel)) {
    const auto found = summary.accesses.find(&instruction);
    if (found == summary.accesses.end()) continue;
    const AccessSummary& access = found->second;
    const Value* pointer = getLoadStorePointerOperand(&instruction);
    // A store that bypasses the caches needs no line, and a loop would push out what it fetches
    // before the next packet comes.
    if (pointer->getType()->getPointerAddressSpace() != globalSpace ||
        bufferWith(streamedAttribute, pointer) || !access.alongLoop.empty())
      continue;
    if (access.alongId[dimension].bytes > 0 &&
        seen.insert({access.base, (access.offset + streamWidth / 2) & -streamWidth}).second)
      streams.push_back(&instruction);
  }
  if (streams.size() > fewStreams)
    erase_if(streams, [](const Instruction* access) { return isa<StoreInst>(access); });
  return streams;
}

void markStreams(Function& kernel, unsigned dimension) {
  const SmallVector<Instruction*> streams = findStreams(kernel, summarize(kernel), dimension);
  for (Instruction* access : streams)
    access->setMetadata(streams.size() > fewStreams ? oneOfManyMark : oneOfFewMark,
                        MDNode::get(kernel.getContext(), {}));
}

std::optional<Prefetch> markedPrefetch(const Instruction& access) {
  if (access.hasMetadata(oneOfFewMark)) return Prefetch{2048, 1};
  if (access.hasMetadata(oneOfManyMark)) return Prefetch{1024, 2};
  return std::nullopt;
}

}  // namespace weft
