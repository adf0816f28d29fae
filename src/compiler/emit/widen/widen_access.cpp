#include "compiler/emit/widen/widen_access.h"

#include "compiler/analysis/streams.h"
#include "compiler/emit/widen/access_pattern.h"
#include "compiler/emit/widen/access_runs.h"
#include "compiler/emit/widen/lane_addresses.h"
#include "compiler/emit/widen/permuted_loads.h"
#include "compiler/emit/widen/transpose.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/prefetch.h"
#include "compiler/ir/wide_values.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

class AccessWidener {
 public:
  AccessWidener(Packet& packet, Instruction& original)
      : access_(packet, original),
        packet_(packet),
        builder_(packet.builder()),
        layout_(packet.layout()) {}

  Value* widen() {
    const Shape shape = packet_.shapeOf(access_.pointer);
    switch (accessForm(access_.original, packet_.shapes(), packet_.level(), packet_.isFull())) {
      case AccessForm::oneAddress: return storeOneLane();
      case AccessForm::runs:
        return inRuns(shape.runsThrough(layout_) ? 1 : layout_.rows, shape.stride,
                      [&](unsigned row) { return packet_.base(access_.pointer, row); });
      case AccessForm::likelyRuns: return tryRuns(shape.stride);
      case AccessForm::swappedRuns: return inSwappedRuns();
      case AccessForm::columns: return inColumns();
      case AccessForm::pattern: return accessInPattern(access_);
      case AccessForm::chunks:
        if (packet_.isFull()) return loadInChunks(access_);
        return packet_.either(
            allLanes(builder_, packet_.mask()), [&] { return loadInChunks(access_); },
            [&] { return scattered(); });
      case AccessForm::table:
        return fromWords(forDistinctLanes(permutedLanes, [&](unsigned lanes) {
          return loadFromTable(access_, lanes, [&] { return gatherWords(lanes); });
        }));
      case AccessForm::windows:
        return fromWords(forDistinctLanes(permutedLanes, [&](unsigned lanes) {
          return loadFromWindows(access_, lanes, [&] { return gatherWords(lanes); });
        }));
      default: return scattered();
    }
  }

 private:
  Value* one(Value* address, Value* lane) const {
    if (!access_.stored) return access_.load(access_.item.type, address);
    return access_.store(packet_.item(access_.original.getOperand(0), lane), address);
  }

  // Which of several racing stores wins is open; the last one does, as if items ran in order.
  Value* storeOneLane() {
    return one(packet_.base(access_.pointer),
               lastSetBit(builder_, laneBits(builder_, packet_.mask())));
  }

  Value* inRuns(unsigned count, int64_t stride, function_ref<Value*(unsigned)> start) {
    return accessInRuns(access_, count, stride, start, [&] { return laneByLane(); });
  }

  Value* tryRuns(int64_t stride) {
    const LaneAddresses addresses(packet_, access_.pointer);
    // A row of a tile is clamped at its ends, if anywhere. In a buffer, a row may end early.
    const bool isInTile = access_.pointer->getType()->getPointerAddressSpace() == localSpace;
    const unsigned guide = isInTile ? layout_.columns / 2 : 0;
    const auto rowStart = [&](unsigned row) {
      Value* address = addresses.of(builder_.getInt64(row * layout_.columns + guide));
      return guide == 0 ? address
                        : builder_.CreatePtrAdd(address, builder_.getInt64(-stride * guide));
    };
    // This path seldom runs, so it gets the shortest code rather than the fastest.
    return packet_.either(
        addresses.follow(stride, guide), [&] { return inRuns(layout_.rows, stride, rowStart); },
        [&] {
          return fitsInWord() || hasGather() ? fromWords(gatherWords(layout_.lanes()))
                                             : laneByLane();
        });
  }

  // The key's high bits pick another run of a register's length, and its low bits shuffle that.
  Value* inSwappedRuns() {
    const int64_t bytes = access_.item.bytes();
    const Swap swap = *findSwap(access_.pointer, bytes, packet_.shapes());
    const unsigned length =
        std::min<unsigned>(layout_.columns, registerBytes(packet_.level()) / bytes);
    Value* key = builder_.CreateTrunc(packet_.base(swap.key), builder_.getInt32Ty());
    Value* low = builder_.CreateAnd(key, length - 1);
    const auto swapped = [&](Value* wide) { return swapLanes(builder_, wide, low, length); };
    const auto start = [&](unsigned run) {
      Value* count = packet_.item(swap.count, builder_.getInt64(run * length));
      count = builder_.CreateTrunc(count, key->getType());
      Value* index = builder_.CreateXor(count, builder_.CreateXor(key, low));
      return addressWith(packet_, access_.pointer, swap.index, index);
    };

    Access inOrder = access_;
    if (access_.stored) inOrder.stored = swapped(access_.stored);
    Value* mask = packet_.mask();
    if (!packet_.isFull()) {
      Type* words = wideType(builder_.getIntNTy(8 * bytes), layout_.lanes());
      packet_.setMask(builder_.CreateIsNeg(swapped(builder_.CreateSExt(mask, words))));
    }
    Value* loaded = accessInRuns(inOrder, layout_.lanes() / length, bytes, start, [&] {
      packet_.setMask(mask);
      Value* result = laneByLane();
      return result ? swapped(result) : nullptr;
    });
    packet_.setMask(mask);
    return access_.stored ? nullptr : swapped(loaded);
  }

  // Four rows at a time, transposed in registers.
  Value* inColumns() {
    constexpr unsigned height = 4;
    const LaneAddresses addresses(packet_, access_.pointer);
    const unsigned columns = layout_.columns;
    SmallVector<Value*> rows;
    for (unsigned top = 0; top < layout_.rows; top += height) {
      const auto address = [&](unsigned column) {
        return builder_.CreatePtrAdd(addresses.of(builder_.getInt64(column)),
                                     builder_.getInt64(top * access_.item.bytes()));
      };
      SmallVector<Value*> parts;
      if (access_.stored) {
        for (unsigned row = top; row < top + height; ++row)
          parts.push_back(slice(builder_, access_.stored, row * columns, columns));
        Value* transposed = joinElements(builder_, parts, packet_.level());
        for (unsigned column = 0; column < columns; ++column)
          access_.store(slice(builder_, transposed, column * height, height), address(column));
      } else {
        for (unsigned column = 0; column < columns; ++column)
          parts.push_back(access_.load(wideType(access_.item.type, height), address(column)));
        rows.append(splitElements(builder_, concatenate(builder_, parts), height, packet_.level()));
      }
    }
    return access_.stored ? nullptr : concatenate(builder_, rows);
  }

  // A short vector is loaded or stored as one integer.
  Type* carrier() const {
    const Item& item = access_.item;
    const bool isShort = item.isPlain && isPowerOf2_64(item.bytes()) && item.bytes() <= 8;
    return isShort && item.type->isVectorTy() && !item.type->isPtrOrPtrVectorTy()
               ? builder_.getIntNTy(8 * item.bytes())
               : item.type;
  }

  bool hasGather() const {
    return access_.item.isPlain && !carrier()->isVectorTy() && access_.item.bytes() >= 4 &&
           packet_.level() >= (access_.stored ? CpuLevel::avx512 : CpuLevel::avx2);
  }

  // A gather or a scatter instruction for the first `lanes` lanes.
  Value* gather(unsigned lanes) {
    Value* addresses = LaneAddresses(packet_, access_.pointer).first(lanes);
    Value* mask = slice(builder_, packet_.mask(), 0, lanes);
    Type* type = wideType(carrier(), lanes);
    if (access_.stored)
      return access_.tagged(builder_.CreateMaskedScatter(
          builder_.CreateBitCast(access_.stored, type), addresses, access_.alignment, mask));
    Value* loaded = access_.tagged(builder_.CreateMaskedGather(type, addresses, access_.alignment,
                                                               mask, Constant::getNullValue(type)));
    return builder_.CreateBitCast(loaded, wideType(access_.item.type, lanes));
  }

  // An aligned word lies in one page, so it can be read wherever one of its bytes can.
  Value* gatherFromWords(unsigned lanes) {
    const int64_t bytes = access_.item.bytes();
    const bool mayStraddle =
        bytes == 3 || std::cmp_less(getLoadStoreAlignment(&access_.original).value(), bytes);
    const auto [words, bits] =
        LaneAddresses(packet_, access_.pointer).inWords(lanes, mayStraddle ? bytes : 0);
    Type* type = wideType(builder_.getInt32Ty(), lanes);
    Value* loaded = builder_.CreateMaskedGather(type, words, Align(1),
                                                slice(builder_, packet_.mask(), 0, lanes),
                                                Constant::getNullValue(type));
    return builder_.CreateLShr(loaded, bits);
  }

  bool fitsInWord() const {
    return !access_.stored && access_.item.isPlain && access_.item.bytes() < 4 &&
           packet_.level() >= CpuLevel::avx2 && !access_.original.isVolatile();
  }

  // Shorter items are left at the low ends of words, which suit a branch better than bytes do.
  Value* gatherWords(unsigned lanes) {
    if (fitsInWord()) return gatherFromWords(lanes);
    return hasGather() ? gather(lanes) : loadSingly(lanes);
  }

  Value* fromWords(Value* loaded) {
    return fitsInWord() ? itemsInWords(builder_, loaded, access_.item.type) : loaded;
  }

  Value* loadApart(unsigned lanes) {
    // Single loads win where no address has to come out of a vector, and before AVX-512 for all but
    // words.
    if (packet_.shapeOf(access_.pointer).isRegular() && packet_.isFull()) return loadSingly(lanes);
    if (packet_.level() < CpuLevel::avx512 && !is_contained({3, 4}, access_.item.bytes()))
      return loadSingly(lanes);
    return fromWords(gatherWords(lanes));
  }

  // Loads one row for all, if they are alike and have at least `fewest` lanes.
  Value* forDistinctLanes(unsigned fewest, function_ref<Value*(unsigned)> load) {
    if (!packet_.isFull() || !packet_.shapeOf(access_.pointer).repeatsInRows() ||
        layout_.rows == 1 || layout_.columns < fewest)
      return load(layout_.lanes());
    return splat(builder_, load(layout_.columns), layout_.rows);
  }

  Value* scattered() {
    if (access_.stored) return hasGather() ? gather(layout_.lanes()) : storeSingly();
    return forDistinctLanes(1, [&](unsigned lanes) {
      prefetchWalks(lanes);
      return loadApart(lanes);
    });
  }

  // The lanes take the same steps, so each comes to a new line as often as the first does.
  void prefetchWalks(unsigned lanes) {
    const std::optional<Prefetch> wanted = markedPrefetch(access_.original);
    if (!wanted || !wanted->isForEachLane || !packet_.isFull()) return;
    const LaneAddresses addresses(packet_, access_.pointer);
    Value* first =
        builder_.CreatePtrToInt(addresses.of(builder_.getInt64(0)), builder_.getInt64Ty());
    Value* isInSameLine = builder_.CreateICmpUGE(builder_.CreateAnd(first, limits::cacheLine - 1),
                                                 builder_.getInt64(access_.item.bytes()));
    packet_.either(
        isInSameLine, [] { return nullptr; },
        [&] {
          for (unsigned lane = 0; lane < lanes; ++lane)
            prefetch(builder_,
                     builder_.CreatePtrAdd(addresses.of(builder_.getInt64(lane)),
                                           builder_.getInt64(wanted->bytesAhead)),
                     wanted->cacheLevel);
          return nullptr;
        });
  }

  Value* loadSingly(unsigned lanes) {
    LaneAddresses addresses(packet_, access_.pointer);
    addresses.copyToInactiveLanes();
    addresses.prepareForEachLane();
    SmallVector<Value*, 32> items;
    for (unsigned lane = 0; lane < lanes; ++lane)
      items.push_back(access_.load(carrier(), addresses.of(builder_.getInt64(lane))));
    return builder_.CreateBitCast(fromLanes(builder_, items), wideType(access_.item.type, lanes));
  }

  Value* storeSingly() {
    if (!packet_.isFull()) return laneByLane();
    LaneAddresses addresses(packet_, access_.pointer);
    addresses.prepareForEachLane();
    Value* items = builder_.CreateBitCast(access_.stored, wideType(carrier(), layout_.lanes()));
    return packet_.forAllLanes([&](Value* lane) {
      return access_.store(packet_.inLane(items, carrier(), lane), addresses.of(lane));
    });
  }

  Value* laneByLane() {
    const LaneAddresses addresses(packet_, access_.pointer);
    return packet_.forEachLane(access_.original.getType(),
                               [&](Value* lane) { return one(addresses.of(lane), lane); });
  }

  Access access_;
  Packet& packet_;
  IRBuilder<>& builder_;
  Layout layout_;
};

}  // namespace

Value* widenAccess(Packet& packet, Instruction& access) {
  return AccessWidener(packet, access).widen();
}

bool loadRowsTogether(Packet& packet, LoadInst& load) {
  const Shape shape = packet.shapeOf(load.getPointerOperand());
  const Layout layout = packet.layout();
  const Access access(packet, load);
  const Item& item = access.item;
  const int64_t fullBytes = registerBytes(packet.level());
  if (packet.level() != CpuLevel::avx512 || !packet.isFull() || !load.isSimple() || !item.isPlain ||
      layout.rows == 1 || !shape.isUniformInRows() || shape.rowStep != item.bytes() ||
      packet.shapeOf(&load).rowStep || item.elementBytes < 4 || item.type->isPtrOrPtrVectorTy() ||
      layout.columns * item.elementBytes >= fullBytes || layout.rows * item.bytes() > fullBytes)
    return false;
  IRBuilder<>& builder = packet.builder();
  Value* all = access.load(wideType(item.type, layout.rows), packet.base(access.pointer));
  Packet::Parts bases;
  for (unsigned row = 0; row < layout.rows; ++row)
    bases.push_back(extractLane(builder, all, item.type, builder.getInt64(row)));
  packet.define(&load, bases);
  // Without the fence, the backend would load the rows one by one after all.
  Type* floats = wideType(builder.getFloatTy(), fullBytes / 4);
  const unsigned loaded = layout.rows * item.count;
  all = permute(builder, all, fullBytes / item.elementBytes,
                [&](unsigned i) { return i < loaded ? static_cast<int>(i) : -1; });
  all = builder.CreateBitCast(
      builder.CreateArithmeticFence(builder.CreateBitCast(all, floats), floats), all->getType());
  SmallVector<Value*> elements;
  for (unsigned i = 0; i < item.count; ++i)
    elements.push_back(permute(builder, all, layout.lanes(), [&](unsigned lane) {
      return lane / layout.columns * item.count + i;
    }));
  packet.defineWide(&load, packet.join(elements));
  return true;
}

Value* widenPrefetch(Packet& packet, CallInst& call) {
  Value* pointer = call.getArgOperand(0);
  const Shape shape = packet.shapeOf(pointer);
  if (!shape.isRegular() || shape.stride < 0 || shape.stride > limits::cacheLine) return nullptr;
  const Layout layout = packet.layout();
  const bool isOneRun = shape.runsThrough(layout);
  const int64_t last =
      std::max<int64_t>(shape.stride * (isOneRun ? layout.lanes() : layout.columns) - 1, 0);
  // A run that is not aligned mostly shares its first line with the one before, so this counts from
  // the end. What is fetched further ahead, into the second level, has no such neighbour.
  SmallVector<int64_t> offsets;
  for (int64_t offset = last; offset >= 0; offset -= limits::cacheLine) offsets.push_back(offset);
  const unsigned cacheLevel = cacheLevelOf(call);
  if (cacheLevel > 1 && offsets.back() != 0) offsets.push_back(0);
  IRBuilder<>& builder = packet.builder();
  for (unsigned row = 0; row < (isOneRun || shape.repeatsInRows() ? 1 : layout.rows); ++row)
    for (const int64_t offset : offsets)
      prefetch(builder, builder.CreatePtrAdd(packet.base(pointer, row), builder.getInt64(offset)),
               cacheLevel);
  return nullptr;
}

}  // namespace weft
