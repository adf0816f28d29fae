#include "compiler/emit/widen/access_runs.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include <numeric>

#include "compiler/analysis/streams.h"
#include "compiler/emit/widen/prefetch_tiles.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/buffer_attributes.h"
#include "compiler/ir/prefetch.h"
#include "compiler/ir/wide_values.h"
#include "compiler/target/instruction_set.h"
#include "support/kernel_abi.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

using limits::cacheLine;

// An item and a piece of a mask together fit in 64 bits.
constexpr unsigned longestSpread = 32;
// In bytes.
constexpr int64_t longestStore = 4 * cacheLine;

// Lanes whose items lie `step` elements apart, from `address` on.
struct Run {
  Value* address;
  unsigned firstLane;
  unsigned lanes;
  int64_t step;
};

class Runs {
 public:
  explicit Runs(const Access& access)
      : access_(access),
        packet_(access.packet),
        builder_(packet_.builder()),
        count_(access.item.count),
        elementBytes_(access.item.elementBytes),
        stored_(access.stored) {}

  Value* emit(unsigned count, int64_t stride, function_ref<Value*(unsigned)> start,
              Packet::Emitter laneByLane) {
    const unsigned lanes = packet_.lanes() / count;
    SmallVector<Run> runs;
    for (unsigned i = 0; i < count; ++i)
      runs.push_back({start(i), i * lanes, lanes, stride / elementBytes_});
    for (const Run& run : runs) prefetchAfter(run);
    const bool repeats = !stored_ && count > 1 && all_of(runs, [&](const Run& run) {
      return run.address == runs[0].address;
    });
    const auto eachRunWith = [&](function_ref<Value*(const Run&)> ofRun) -> Value* {
      if (repeats) return splat(builder_, forAllRuns(runs, ofRun), count);
      const auto parts = map_to_vector(runs, ofRun);
      return stored_ ? nullptr : concatenate(builder_, parts);
    };
    const auto eachRun = [&](Value* (Runs::*ofRun)(const Run&)) {
      return eachRunWith([&](const Run& run) { return (this->*ofRun)(run); });
    };
    const auto whole = [&] { return eachRun(&Runs::wholeRun); };
    const auto masked = [&] { return eachRun(&Runs::maskedRun); };

    // Only full packets load items that overlap.
    if (std::abs(runs[0].step) < count_) {
      SmallVector<Value*> columns;
      for (unsigned i = 0; i < count_; ++i)
        columns.push_back(eachRunWith([&](const Run& run) { return loadColumn(run, i); }));
      return packet_.join(columns);
    }
    if (stored_ && std::abs(runs[0].step) != count_) return masked();
    if (packet_.isFull() && isStreamed(runs[0]))
      return packet_.either(startLines(runs), [&] { return eachRun(&Runs::streamedRun); }, whole);
    if (packet_.isFull()) return whole();
    if (mayOverrun(runs[0])) return eachRun(&Runs::overrunningRun);
    // Before AVX-512 a masked store is many times slower than a plain one on some processors.
    if (hasMaskedAccess() && (!stored_ || level() == CpuLevel::avx512)) return masked();
    return packet_.either(allLanes(builder_, packet_.mask()), whole,
                          [&] { return hasMaskedAccess() ? masked() : laneByLane(); });
  }

 private:
  CpuLevel level() const { return packet_.level(); }

  // Loads once what several runs share, in each place where any of them is active.
  Value* forAllRuns(ArrayRef<Run> runs, function_ref<Value*(const Run&)> load) {
    Value* mask = packet_.mask();
    const auto masks = map_to_vector(
        runs, [&](const Run& run) { return slice(builder_, mask, run.firstLane, run.lanes); });
    packet_.setMask(splat(builder_, builder_.CreateOr(masks), runs.size()));
    Value* loaded = load(runs[0]);
    packet_.setMask(mask);
    return loaded;
  }

  bool hasMaskedAccess() const {
    return level() == CpuLevel::avx512 || (level() == CpuLevel::avx2 && elementBytes_ >= 4);
  }

  // One thread owns scratch, so there a run may pass over its neighbours and put them back.
  bool mayOverrun(const Run& run) const {
    return is_contained({localSpace, laneSpace},
                        access_.pointer->getType()->getPointerAddressSpace()) &&
           std::cmp_less_equal(std::abs(run.step) * run.lanes * elementBytes_, scratchMargin) &&
           level() != CpuLevel::avx512;
  }

  // For a run of so many bytes.
  std::optional<Prefetch> prefetchFor(int64_t bytes) const {
    if (access_.pointer->getType()->getPointerAddressSpace() != globalSpace) return std::nullopt;
    if (access_.original.hasMetadata(prefetchedMark)) return std::nullopt;
    // A tile has more rows than the processor's own prefetcher can follow.
    if (packet_.shapes().options().isTiled) return Prefetch{bytesToLaterTile(bytes), 1};
    return markedPrefetch(access_.original);
  }

  void prefetchAfter(const Run& run) const {
    const int64_t bytes = run.step * run.lanes * elementBytes_;
    const std::optional<Prefetch> wanted = prefetchFor(bytes);
    for (int64_t offset = 0; wanted && offset < bytes; offset += cacheLine) {
      Value* ahead =
          builder_.CreatePtrAdd(run.address, builder_.getInt64(offset + wanted->bytesAhead));
      prefetch(builder_, ahead, wanted->cacheLevel);
    }
  }

  // Whole cache lines can go to memory without first being read from it.
  bool isStreamed(const Run& run) const {
    return stored_ && run.step > 0 && run.lanes * access_.item.bytes() % cacheLine == 0 &&
           bufferWith(streamedAttribute, access_.pointer);
  }

  Value* startLines(ArrayRef<Run> runs) const {
    SmallVector<Value*> addresses;
    for (const Run& run : runs)
      addresses.push_back(builder_.CreatePtrToInt(run.address, builder_.getInt64Ty()));
    return builder_.CreateIsNull(builder_.CreateAnd(builder_.CreateOr(addresses), cacheLine - 1));
  }

  Value* streamedRun(const Run& run) {
    StoreInst* store =
        builder_.CreateAlignedStore(inMemoryOrder(run, stored_), run.address, Align(cacheLine));
    store->setMetadata(
        LLVMContext::MD_nontemporal,
        MDNode::get(store->getContext(), ConstantAsMetadata::get(builder_.getInt32(1))));
    return store;
  }

  // A run's span goes from its lowest element to its highest.
  static int64_t spanStart(const Run& run) {
    return std::min<int64_t>(0, run.step * (run.lanes - 1));
  }
  unsigned spanLength(const Run& run) const {
    return std::abs(run.step) * (run.lanes - 1) + count_;
  }

  Value* elementAddress(const Run& run, int64_t inSpan) const {
    return builder_.CreatePtrAdd(run.address,
                                 builder_.getInt64((spanStart(run) + inSpan) * elementBytes_));
  }

  unsigned placeInSpan(const Run& run, unsigned element) const {
    return element / count_ * run.step + element % count_ - spanStart(run);
  }

  // Lays out a run's part of `wide` as it lies in memory, with zeros in the gaps.
  Value* inMemoryOrder(const Run& run, Value* wide) const {
    const unsigned elements = elementCount(wide->getType());
    SmallVector<int, 64> sources(std::abs(run.step) * run.lanes, elements);
    for (unsigned i = 0; i < run.lanes * count_; ++i)
      sources[placeInSpan(run, i)] = run.firstLane * count_ + i;
    return builder_.CreateShuffleVector(wide, Constant::getNullValue(wide->getType()), sources);
  }

  Value* inLaneOrder(const Run& run, Value* span) const {
    return permute(builder_, span, run.lanes * count_,
                   [&](unsigned i) { return placeInSpan(run, i); });
  }

  Value* spanMask(const Run& run) const {
    const uint64_t step = std::abs(run.step);
    const bool isOdd = !isPowerOf2_64(step) || !isPowerOf2_32(count_);
    if (level() == CpuLevel::avx512 && isOdd && step <= longestSpread && run.lanes >= 8)
      return spreadMask(run);
    return inMemoryOrder(run, repeatEach(builder_, packet_.mask(), count_));
  }

  // Works in scalar registers, since the backend would shuffle such a mask one bit at a time.
  Value* spreadMask(const Run& run) const {
    const unsigned length =
        std::min({run.lanes, longestSpread, static_cast<unsigned>(cacheLine / elementBytes_)});
    const unsigned step = std::abs(run.step);
    uint64_t itemStarts = 0;
    for (unsigned bit = 0; bit < 64; bit += step) itemStarts |= uint64_t{1} << bit;
    Value* lanes = laneBits(builder_, permute(builder_, packet_.mask(), run.lanes, [&](unsigned i) {
                              return run.firstLane + (run.step > 0 ? i : run.lanes - 1 - i);
                            }));
    SmallVector<Value*> parts;
    for (unsigned first = 0; first < step * run.lanes; first += length) {
      Value* bits = builder_.CreateZExtOrTrunc(builder_.CreateLShr(lanes, first / step),
                                               builder_.getInt64Ty());
      bits = builder_.CreateMul(depositBits(builder_, bits, itemStarts),
                                builder_.getInt64(maskTrailingOnes<uint64_t>(count_)));
      bits =
          builder_.CreateTrunc(builder_.CreateLShr(bits, first % step), builder_.getIntNTy(length));
      parts.push_back(builder_.CreateBitCast(bits, wideType(builder_.getInt1Ty(), length)));
    }
    return concatenate(builder_, parts);
  }

  Type* elements(unsigned count) const {
    return FixedVectorType::get(access_.item.type->getScalarType(), count);
  }

  Value* wholeRun(const Run& run) {
    if (stored_) return storeUpwards(run, inMemoryOrder(run, stored_));
    const unsigned length = spanLength(run);
    if (std::abs(run.step) == count_)
      return inLaneOrder(run, access_.load(elements(length), elementAddress(run, 0)));
    return loadWithGaps(run, count_);
  }

  // The backend would start at the end of a long run, which defeats the processor's prefetcher.
  Value* storeUpwards(const Run& run, Value* span) {
    const unsigned length = elementCount(span->getType());
    const unsigned piece = std::gcd<unsigned>(length, longestStore / elementBytes_);
    if (piece * elementBytes_ < longestStore) return access_.store(span, elementAddress(run, 0));
    for (unsigned first = 0; first < length; first += piece)
      access_.store(slice(builder_, span, first, piece), elementAddress(run, first));
    return nullptr;
  }

  // Element `index` of every item, for items that overlap.
  Value* loadColumn(Run run, unsigned index) {
    run.address = builder_.CreatePtrAdd(run.address, builder_.getInt64(index * elementBytes_));
    return loadWithGaps(run, 1);
  }

  // Reads the span in two halves. The second one starts early, so that it ends with the last item.
  Value* loadWithGaps(const Run& run, unsigned count) {
    const unsigned step = std::abs(run.step);
    const unsigned half = step * run.lanes / 2;
    const unsigned overlap = step - count;
    Value* low = access_.load(elements(half), elementAddress(run, 0));
    Value* high = access_.load(elements(half), elementAddress(run, int64_t{half} - overlap));
    SmallVector<int, 64> sources;
    for (unsigned i = 0; i < run.lanes * count; ++i) {
      const unsigned place = i / count * run.step + i % count - spanStart(run);
      sources.push_back(place < half ? place : place + overlap);
    }
    return builder_.CreateShuffleVector(low, high, sources);
  }

  Value* maskedRun(const Run& run) {
    Value* address = elementAddress(run, 0);
    Value* mask = spanMask(run);
    if (stored_)
      return access_.tagged(builder_.CreateMaskedStore(inMemoryOrder(run, stored_), address,
                                                       access_.alignment, mask));
    Type* type = elements(elementCount(mask->getType()));
    return inLaneOrder(
        run, access_.tagged(builder_.CreateMaskedLoad(type, address, access_.alignment, mask,
                                                      Constant::getNullValue(type))));
  }

  Value* overrunningRun(const Run& run) {
    Value* address = elementAddress(run, 0);
    if (run.lanes != packet_.lanes()) {
      Value* isActive =
          anyLane(builder_, slice(builder_, packet_.mask(), run.firstLane, run.lanes));
      address = packet_.harmlessUnless(isActive, address);
    }
    // The neighbours may be of any type, so these accesses carry no aliasing tags.
    Value* span = builder_.CreateAlignedLoad(elements(std::abs(run.step) * run.lanes), address,
                                             access_.alignment, access_.original.isVolatile());
    if (!stored_) return inLaneOrder(run, span);
    Value* updated = builder_.CreateSelect(spanMask(run), inMemoryOrder(run, stored_), span);
    return builder_.CreateAlignedStore(updated, address, access_.alignment,
                                       access_.original.isVolatile());
  }

  const Access& access_;
  Packet& packet_;
  IRBuilder<>& builder_;
  unsigned count_;  // Of elements in one lane's item.
  int64_t elementBytes_;
  Value* stored_;
};

}  // namespace

Value* accessInRuns(const Access& access, unsigned count, int64_t stride,
                    function_ref<Value*(unsigned)> start, Packet::Emitter laneByLane) {
  return Runs(access).emit(count, stride, start, laneByLane);
}

}  // namespace weft
