#include "compiler/analysis/streams.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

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
constexpr Prefetch forOneOfFew = {2048, 1};
constexpr Prefetch forOneOfMany = {1024, 2};
constexpr Prefetch forWalk = {512, 2, true};

constexpr StringLiteral mark = "weft.prefetch";

// Whether each lane reads a row of its own, element by element.
bool isWalk(const Instruction& instruction, const AccessSummary& access, unsigned dimension) {
  const Stride apart = access.alongId[dimension];
  return isa<LoadInst>(instruction) && !access.alongLoop.empty() &&
         std::cmp_equal(
             access.alongLoop.front().bytes,
             instruction.getDataLayout().getTypeStoreSize(instruction.getType()).getFixedValue()) &&
         (apart.kind == Stride::Kind::pitch || std::abs(apart.bytes) > forWalk.bytesAhead);
}

}  // namespace

Prefetches findPrefetches(Function& kernel, const CodeSummary& summary, unsigned dimension) {
  DenseSet<std::pair<uint64_t, int64_t>> seen;
  Prefetches found;
  SmallVector<Instruction*> streams;
  for (Instruction& instruction : instructions(kernel)) {
    const AccessSummary* known = summary.accessOf(instruction);
    if (!known) continue;
    const AccessSummary& access = *known;
    const Value* pointer = getLoadStorePointerOperand(&instruction);
    // A store that bypasses the caches needs no line.
    if (pointer->getType()->getPointerAddressSpace() != globalSpace ||
        bufferWith(streamedAttribute, pointer))
      continue;
    // A loop would push out what it fetches before the next packet comes.
    const bool goesOn = access.alongId[dimension].bytes > 0 && access.alongLoop.empty();
    const bool walks = isWalk(instruction, access, dimension);
    if (!(goesOn || walks) ||
        !seen.insert({access.base, (access.offset + streamWidth / 2) & -streamWidth}).second)
      continue;
    if (walks) {
      found.emplace_back(&instruction, forWalk);
    } else {
      streams.push_back(&instruction);
    }
  }
  const bool areFew = streams.size() <= fewStreams;
  for (Instruction* access : streams)
    if (areFew || isa<LoadInst>(access))
      found.emplace_back(access, areFew ? forOneOfFew : forOneOfMany);
  return found;
}

void markStreams(Function& kernel, unsigned dimension) {
  for (const auto& [access, prefetch] : findPrefetches(kernel, summarize(kernel), dimension))
    markPrefetch(*access, prefetch);
}

void markPrefetch(Instruction& access, Prefetch prefetch) {
  IRBuilder<> builder(access.getContext());
  const auto field = [&](int64_t value) {
    return ConstantAsMetadata::get(builder.getInt64(value));
  };
  access.setMetadata(mark, MDNode::get(access.getContext(),
                                       {field(prefetch.bytesAhead), field(prefetch.cacheLevel),
                                        field(prefetch.isForEachLane)}));
}

std::optional<Prefetch> markedPrefetch(const Instruction& access) {
  const MDNode* fields = access.getMetadata(mark);
  if (!fields) return std::nullopt;
  const auto field = [&](unsigned i) {
    return mdconst::extract<ConstantInt>(fields->getOperand(i))->getSExtValue();
  };
  return Prefetch{field(0), static_cast<unsigned>(field(1)), field(2) != 0};
}

}  // namespace weft
