#include "compiler/analysis/access_form.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/analysis/lane_distance.h"
#include "compiler/analysis/lane_pattern.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/variable_size.h"
#include "compiler/ir/wide_values.h"
#include "compiler/versions/llvm.h"
#include "support/kernel_abi.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

bool suitsRuns(const Item& item, int64_t stride, bool isStore, CpuLevel level, bool isFull) {
  if (!item.isPlain || stride == 0 || stride % item.elementBytes != 0) return false;
  const uint64_t step = std::abs(stride / item.elementBytes);
  if (step == item.count) return true;
  if (step < item.count) return !isStore && isFull;
  // A store must leave the gaps alone, which only a mask can do.
  return step <= std::max(4U, item.count + 1) && (!isStore || level == CpuLevel::avx512);
}

constexpr unsigned permutedBytes = 2 * 4 * permutedLanes;
// More would take longer than a gather.
constexpr unsigned mostPermutations = 8;
constexpr unsigned mostTableBytes = mostPermutations * permutedBytes;
static_assert(mostTableBytes <= scratchMargin);

// A cipher or an unrolled filter has hundreds of loads, whose permutations would take long to
// compile.
bool isInShortFunction(const Instruction& access) {
  constexpr unsigned mostInstructions = 400;
  return hasNItemsOrLess(instructions(access.getFunction()), mostInstructions);
}

std::optional<Table> constantTable(Value* pointer, const DataLayout& layout) {
  Table table{.place = linearAddress(pointer, true)};
  APInt offset(64, 0);
  auto* variable = dyn_cast<GlobalVariable>(
      table.place.root->stripAndAccumulateConstantOffsets(layout, offset, true));
  if (!variable || !variable->isConstant() || bytesOf(*variable) > mostTableBytes)
    return std::nullopt;
  table.start.root = variable;
  table.place.constant += offset.getSExtValue();
  table.bytes = bytesOf(*variable);
  return table;
}

// The indices' known bits bound it. It may reach past a local array, but not past scratch's margin.
std::optional<Table> boundedTable(Value* pointer, const Item& item, const ShapeAnalysis& shapes,
                                  const DataLayout& layout) {
  Table table{.start = varyingPart(pointer, shapes)};
  if (!shapes.of(table.start.root).isUniform()) return std::nullopt;
  uint64_t bytes = item.bytes();
  for (const auto& [term, factor] : table.start.terms) {
    if (shapes.of(term).isUniform()) continue;
    const APInt greatest = knownBitsIgnoringFlags(term, layout).getMaxValue();
    if (greatest.isNegative() || factor < 0 || factor > mostTableBytes) return std::nullopt;
    bytes += factor * greatest.getLimitedValue(mostTableBytes);
    table.place.terms[term] = factor;
  }
  if (bytes > mostTableBytes) return std::nullopt;
  table.start.terms.remove_if(
      [&](const auto& term) { return table.place.terms.count(term.first); });
  table.bytes = alignTo(bytes, permutedBytes / 2);
  table.mayEndEarly = pointer->getType()->getPointerAddressSpace() != localSpace;
  // A part of a buffer that changes from packet to packet may not be in the cache.
  if (table.mayEndEarly && (!isa<Argument>(table.start.root) || !table.start.terms.empty()))
    return std::nullopt;
  return table;
}

bool suitsPattern(Value* pointer, const Item& item, const ShapeAnalysis& shapes, bool isLoad,
                  bool isFull) {
  if (!shapes.of(varyingPart(pointer, shapes).root).isUniform()) return false;
  std::optional<LaneOffsets> offsets = findLanePattern(pointer, shapes);
  if (!offsets || any_of(*offsets, [&](int64_t offset) { return offset % item.bytes() != 0; }))
    return false;
  sort(*offsets);
  if (!(isLoad && isFull) && std::ranges::adjacent_find(*offsets) != offsets->end()) return false;
  // A load waits long for a masked store, which a full packet does not need in local memory.
  const bool isPlain = isFull && pointer->getType()->getPointerAddressSpace() == localSpace;
  return (isPlain ? 2 : 4) * spansOf(*offsets).size() <= offsets->size();
}

// Of the packets that are not known to be full, those in a loop that lanes leave one by one mostly
// are.
bool suitsChunks(const Instruction& load, const Item& item, const ShapeAnalysis& shapes,
                 bool isFull) {
  const Schedule& schedule = shapes.schedule();
  const Loop* loop = schedule.loops().getLoopFor(load.getParent());
  const bool isMostlyFull =
      loop && schedule.isDivergent(*loop) && load.getParent() == loop->getHeader();
  return (isFull || isMostlyFull) &&
         findChunks(const_cast<Value*>(getLoadStorePointerOperand(&load)), item.bytes(),
                    item.elementBytes, shapes);
}

bool suitsWindows(Value* pointer, const Item& item, const ShapeAnalysis& shapes) {
  return item.bytes() <= 4 && shapes.layout().columns >= permutedLanes / 2 &&
         usualLaneDistance(*pointer, shapes) * permutedLanes <= permutedBytes &&
         shapes.of(varyingPart(pointer, shapes).root).isUniform();
}

}  // namespace

unsigned Table::permutations(const Item& item) const {
  return divideCeil(bytes, permutedBytes) * (mayStraddle ? 2 : divideCeil(item.bytes(), 4));
}

std::optional<Table> findTable(const Instruction& load, const ShapeAnalysis& shapes) {
  auto* pointer = const_cast<Value*>(getLoadStorePointerOperand(&load));
  const DataLayout& layout = load.getDataLayout();
  const Item item(load.getType(), layout);
  std::optional<Table> table = constantTable(pointer, layout);
  if (!table) table = boundedTable(pointer, item, shapes, layout);
  if (!table || table->bytes == 0) return std::nullopt;
  uint64_t lowBits = table->place.constant;
  for (const int64_t factor : make_second_range(table->place.terms)) lowBits |= factor;
  table->mayStraddle = lowBits % std::min<uint64_t>(std::bit_ceil<uint64_t>(item.bytes()), 4) != 0;
  if (item.bytes() > 4 && (table->mayStraddle || item.bytes() % 4 != 0)) return std::nullopt;
  // A large table in a buffer often spans two pages.
  const bool mayBeLarge = !table->mayEndEarly && isInShortFunction(load);
  return table->permutations(item) <= (mayBeLarge ? mostPermutations : 2) ? table : std::nullopt;
}

Item::Item(Type* type, const DataLayout& layout)
    : type(type),
      count(elementCount(type)),
      elementBytes(layout.getTypeStoreSize(type->getScalarType())),
      isPlain(!type->isAggregateType() && isPowerOf2_64(elementBytes) && elementBytes <= 8 &&
              layout.typeSizeEqualsStoreSize(type->getScalarType())) {}

std::optional<Swap> findSwap(Value* pointer, int64_t elementBytes, const ShapeAnalysis& shapes) {
  const auto isUniform = [&](const Value* value) { return shapes.of(value).isUniform(); };
  LinearAddress sum = varyingPart(pointer, shapes);
  sum.terms.remove_if([&](const auto& term) { return isUniform(term.first); });
  if (!isUniform(sum.root) || sum.terms.size() != 1 || sum.terms.front().second != elementBytes)
    return std::nullopt;
  Swap swap{sum.terms.front().first};
  if (!match(swap.index, m_Xor(m_Value(swap.count), m_Value(swap.key)))) return std::nullopt;
  if (isUniform(swap.count)) std::swap(swap.count, swap.key);
  const Shape count = shapes.of(swap.count);
  const bool fits = isUniform(swap.key) && count.isRegular() && count.stride == 1 &&
                    count.rowZeroBits() >= Log2_32(shapes.layout().columns) &&
                    swap.index->getType()->getIntegerBitWidth() >= 32;
  return fits ? std::optional(swap) : std::nullopt;
}

AccessForm accessForm(const Instruction& access, const ShapeAnalysis& shapes, CpuLevel level,
                      bool isFull) {
  auto* pointer = const_cast<Value*>(getLoadStorePointerOperand(&access));
  const Shape shape = shapes.of(pointer);
  const Layout layout = shapes.layout();
  const Item item(accessedType(access), access.getDataLayout());
  if (shape.isUniform()) return AccessForm::oneAddress;
  if (shape.hasStride() && suitsRuns(item, shape.stride, isa<StoreInst>(access), level, isFull))
    return shape.isRegular() ? AccessForm::runs : AccessForm::likelyRuns;

  const bool isWord = item.isPlain && !item.type->isVectorTy() && !item.type->isPointerTy();
  if (isWord && isFull && layout.rows >= 4 && shape.rowStep == item.bytes())
    return AccessForm::columns;
  if (isWord && item.bytes() >= 4 && layout.columns >= 4 && findSwap(pointer, item.bytes(), shapes))
    return AccessForm::swappedRuns;
  if (!item.isPlain || item.type->isPtrOrPtrVectorTy() || access.isVolatile() || access.isAtomic())
    return AccessForm::scattered;
  const bool permutes = level == CpuLevel::avx512 && layout.lanes() >= permutedLanes;
  if (permutes && isWord && item.bytes() >= 4 && !shape.isRegular() &&
      suitsPattern(pointer, item, shapes, isa<LoadInst>(access), isFull))
    return AccessForm::pattern;
  if (isa<LoadInst>(access) && !shape.isRegular() && suitsChunks(access, item, shapes, isFull))
    return AccessForm::chunks;
  if (permutes && isa<LoadInst>(access)) {
    if (findTable(access, shapes)) return AccessForm::table;
    if (suitsWindows(pointer, item, shapes) && isInShortFunction(access))
      return AccessForm::windows;
  }
  return AccessForm::scattered;
}

}  // namespace weft
