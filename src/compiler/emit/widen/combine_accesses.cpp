#include "compiler/emit/widen/combine_accesses.h"

#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "compiler/analysis/streams.h"
#include "compiler/ir/loop_analyses.h"
#include "compiler/ir/primitives.h"
#include "compiler/optimize/address_space_aliasing.h"
#include "compiler/optimize/standard_passes.h"
#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

constexpr unsigned mostFields = 8;

bool isSimpleAccess(const Instruction& instruction) {
  return isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic() &&
         !instruction.isVolatile();
}

int64_t bytesOf(const Instruction& access) {
  return access.getDataLayout().getTypeStoreSize(accessedType(access));
}

// How many elements one lane may take at once: none where its row has no gaps to fill.
unsigned roomFor(const Instruction& access, const ShapeAnalysis& shapes) {
  if (!isSimpleAccess(access)) return 0;
  const Type* type = accessedType(access);
  const Value* pointer = getLoadStorePointerOperand(&access);
  const bool isNumber = type->isFloatingPointTy() || type->isIntegerTy();
  const unsigned bits = type->getScalarSizeInBits();
  if (!isNumber || !is_contained({8U, 16U, 32U, 64U}, bits) ||
      isa<AllocaInst>(getUnderlyingObject(pointer)))
    return 0;
  const Shape shape = shapes.of(pointer);
  const uint64_t room = shape.hasStride() ? std::abs(shape.stride / bytesOf(access)) : mostCombined;
  // A whole struct leaves no gap between the lanes.
  if (shape.isRegular() && room <= mostFields && bits >= 32) return room > 1 ? room : 0;
  return room > 1 ? std::min<uint64_t>(room, mostCombined) : 0;
}

class NeighbourSearch {
 public:
  NeighbourSearch(BasicBlock& block, const ShapeAnalysis& shapes) {
    for (Instruction& instruction : block) {
      if (!instruction.mayReadOrWriteMemory() && !instruction.mayHaveSideEffects()) continue;
      if (const auto* call = dyn_cast<CallInst>(&instruction);
          call && call->getIntrinsicID() == Intrinsic::prefetch)
        continue;
      Entry& entry = entries_.emplace_back(&instruction, roomFor(instruction, shapes),
                                           entries_.size(), entries_.size());
      if (isSimpleAccess(instruction))
        entry.address = linearAddress(getLoadStorePointerOperand(&instruction),
                                      shapes.options().hasSmallBuffers);
    }
  }

  std::vector<Neighbours> run() {
    for (size_t first = 0; first < entries_.size(); ++first)
      if (entries_[first].room) divide(familyOf(first));
    return std::move(found_);
  }

 private:
  struct Entry {
    Instruction* instruction;
    unsigned room;
    size_t earliest;  // The places between which it moves.
    size_t latest;
    LinearAddress address{};
  };

  // No entry moves further.
  static constexpr size_t reach = 64;

  // The entries at each distance from the first, in elements.
  using Family = std::map<int, size_t>;

  static bool mayOverlap(const Entry& a, const Entry& b) {
    if (!a.address.root || !b.address.root) return true;
    if (const std::optional<int32_t> distance = b.address.distanceFrom(a.address))
      return *distance < bytesOf(*a.instruction) && *distance > -bytesOf(*b.instruction);
    return !areApart(a.address.root, b.address.root);
  }

  bool canMove(const Entry& moving, size_t earliest, size_t latest) const {
    const auto nearby = ArrayRef(entries_)
                            .take_front(latest + reach)
                            .drop_front(earliest - std::min(earliest, reach));
    return none_of(nearby, [&](const Entry& other) {
      const bool bothRead = isa<LoadInst>(moving.instruction) && isa<LoadInst>(other.instruction) &&
                            other.address.root;
      return &other != &moving && other.earliest <= latest && earliest <= other.latest &&
             !bothRead && mayOverlap(moving, other);
    });
  }

  Family familyOf(size_t first) {
    const Entry& head = entries_[first];
    const int64_t bytes = bytesOf(*head.instruction);
    Family family = {{0, first}};
    for (size_t i = first + 1; i < std::min(entries_.size(), first + reach); ++i) {
      Entry& entry = entries_[i];
      if (!entry.room || entry.instruction->getOpcode() != head.instruction->getOpcode() ||
          bytesOf(*entry.instruction) != bytes)
        continue;
      const std::optional<int32_t> distance = entry.address.distanceFrom(head.address);
      if (distance && *distance % bytes == 0 && family.try_emplace(*distance / bytes, i).second)
        entry.room = 0;
    }
    // Few of many fields are not worth the shuffles.
    room_ = family.size() > mostCombined ? head.room : std::min(head.room, mostCombined);
    return family;
  }

  // A load may pass over a gap, which lies in the same object; a store must not.
  void divide(const Family& family) {
    const bool isStore = isa<StoreInst>(entries_[family.begin()->second].instruction);
    for (auto begin = family.begin(), end = begin; begin != family.end(); begin = end) {
      while (end != family.end() && int64_t{end->first} - begin->first < room_ &&
             (!isStore || end->first - begin->first == std::distance(begin, end)))
        ++end;
      int start = begin->first;
      const int last = std::prev(end)->first;
      // Four elements come apart more cheaply than three.
      if (!isStore && room_ == 4 && last - start == 2 && family.contains(start - 1)) --start;
      std::map<size_t, unsigned> places;
      for (const auto& [place, index] : make_range(begin, end)) places[index] = place - start;
      if (places.size() > 1) offer(places, last - start + 1, isStore);
    }
  }

  // Loads meet at the first of them, and stores at the last.
  void offer(const std::map<size_t, unsigned>& places, unsigned length, bool isStore) {
    const size_t meeting = isStore ? places.rbegin()->first : places.begin()->first;
    for (const size_t index : make_first_range(places))
      if (!canMove(entries_[index], std::min(index, meeting), std::max(index, meeting))) return;
    Neighbours neighbours{{}, length};
    for (const auto& [index, place] : places) {
      (isStore ? entries_[index].latest : entries_[index].earliest) = meeting;
      neighbours.members.push_back({entries_[index].instruction, place});
    }
    found_.push_back(std::move(neighbours));
  }

  std::vector<Entry> entries_;
  std::vector<Neighbours> found_;
  unsigned room_ = 0;
};

void combine(const Neighbours& neighbours) {
  const bool isStore = isa<StoreInst>(neighbours.members[0].access);
  const auto [anchor, anchorPlace] =
      isStore ? neighbours.members.back() : neighbours.members.front();
  IRBuilder<> builder(anchor);
  Type* element = getLoadStoreType(anchor);
  auto* type = FixedVectorType::get(element, neighbours.length);
  const Align alignment = commonAlignment(getLoadStoreAlignment(anchor), bytesOf(*anchor));
  Value* address = builder.CreateInBoundsPtrAdd(getLoadStorePointerOperand(anchor),
                                                builder.getInt64(-bytesOf(*anchor) * anchorPlace));
  Value* vector = PoisonValue::get(type);
  if (!isStore) vector = builder.CreateAlignedLoad(type, address, alignment);
  for (const auto [access, place] : neighbours.members) {
    if (const std::optional<Prefetch> wanted = markedPrefetch(*access); wanted && !isStore)
      markPrefetch(*cast<Instruction>(vector), *wanted);
    if (isStore) {
      vector = builder.CreateInsertElement(
          vector, builder.CreateBitCast(access->getOperand(0), element), place);
    } else {
      access->replaceAllUsesWith(
          builder.CreateBitCast(builder.CreateExtractElement(vector, place), access->getType()));
    }
  }
  if (isStore) builder.CreateAlignedStore(vector, address, alignment);
  for (const Neighbours::Member& member : neighbours.members) member.access->eraseFromParent();
}

}  // namespace

std::vector<Neighbours> findNeighbours(BasicBlock& block, const ShapeAnalysis& shapes) {
  if (count_if(block, [&](const Instruction& access) { return roomFor(access, shapes) != 0; }) < 2)
    return {};
  return NeighbourSearch(block, shapes).run();
}

bool walksAlongRow(Instruction& access, const ShapeAnalysis& shapes) {
  constexpr size_t sizeLimit = 80;
  const Loop* loop = shapes.schedule().loops().getLoopFor(access.getParent());
  if (!loop || loop->getNumBlocks() != 1 || hasNItemsOrMore(*access.getParent(), sizeLimit + 1) ||
      shapes.schedule().isDivergent(*loop) || roomFor(access, shapes) < mostCombined)
    return false;
  const std::optional<int32_t> step =
      linearAddress(getLoadStorePointerOperand(&access), shapes.options().hasSmallBuffers)
          .stepIn(*loop);
  return step && std::abs(int64_t{*step}) == bytesOf(access) &&
         none_of(*access.getParent(), [](const Instruction& other) {
           const auto* call = dyn_cast<CallInst>(&other);
           return call && call->isConvergent();
         });
}

bool unrollWalks(Function& function, const ShapeAnalysis& shapes) {
  SmallVector<BasicBlock*> bodies;
  for (BasicBlock& block : function)
    if (any_of(block, [&](Instruction& access) { return walksAlongRow(access, shapes); }))
      bodies.push_back(&block);
  if (bodies.empty()) return false;

  LoopAnalyses analyses(function);
  const TargetTransformInfo target(function.getDataLayout());
  OptimizationRemarkEmitter remarks(&function, nullptr);
  const UnrollLoopOptions options{
      .Count = mostCombined, .Runtime = true, .AllowExpensiveTripCount = true};
  for (BasicBlock* body : bodies)
    UnrollLoop(analyses.loops.getLoopFor(body), options, &analyses.loops, &analyses.evolution,
               &analyses.dominators, &analyses.assumptions, &target, &remarks, true);
  normalize(function);
  return true;
}

bool combineNeighbours(Function& function, const ShapeAnalysis& shapes) {
  std::vector<Neighbours> groups;
  for (BasicBlock& block : function) append_range(groups, findNeighbours(block, shapes));
  for (const Neighbours& neighbours : groups) combine(neighbours);
  return !groups.empty();
}

}  // namespace weft
