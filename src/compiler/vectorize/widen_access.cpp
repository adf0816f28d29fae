#include "compiler/vectorize/widen_access.h"

#include "compiler/address_space.h"
#include "compiler/vectorize/lane_addresses.h"
#include "compiler/vectorize/transpose.h"
#include "compiler/vectorize/wide_values.h"
#include "support/kernel_abi.h"

namespace weft {

using namespace llvm;

namespace {

// Lanes whose items lie `step` elements apart, from `address` on.
struct Run {
  Value* address;
  unsigned firstLane;
  unsigned lanes;
  int64_t step;
};

class Access {
 public:
  Access(Packet& packet, Instruction& access)
      : packet_(packet),
        builder_(packet.builder()),
        access_(access),
        pointer_(getLoadStorePointerOperand(&access)),
        type_(getLoadStoreType(&access)),
        count_(elementCount(type_)),
        elementBytes_(packet.dataLayout().getTypeStoreSize(type_->getScalarType())),
        alignment_(commonAlignment(getLoadStoreAlignment(&access), elementBytes_)),
        stored_(isa<StoreInst>(access) ? packet.wide(access.getOperand(0)) : nullptr) {}

  Value* widen() {
    const Shape shape = packet_.shapeOf(pointer_);
    if (shape.isUniform()) return storeOneLane();
    if (shape.isRegular() && suitsRuns(shape.stride)) {
      const unsigned runs = shape.runsThrough(packet_.layout()) ? 1 : packet_.layout().rows;
      return inRuns(runs, shape.stride, [&](unsigned row) { return packet_.base(pointer_, row); });
    }
    if (shape.isRegular() && packet_.isFull())
      return packet_.forAllLanes(
          [&](Value* lane) { return one(packet_.item(pointer_, lane), lane); });
    if (shape.kind == Shape::Kind::likely && suitsRuns(shape.stride)) return tryRuns(shape.stride);
    return scattered();
  }

 private:
  bool hasPlainElements() const {
    const Type* element = type_->getScalarType();
    return !type_->isAggregateType() && isPowerOf2_64(elementBytes_) && elementBytes_ <= 8 &&
           (element->isPointerTy() || element->getScalarSizeInBits() == 8 * elementBytes_);
  }

  bool suitsRuns(int64_t stride) const {
    if (!hasPlainElements() || stride == 0 || stride % elementBytes_ != 0) return false;
    const uint64_t step = std::abs(stride / elementBytes_);
    if (step == count_) return true;
    if (step < count_) return !stored_ && packet_.isFull();
    // A store must leave the gaps alone, which only a mask can do.
    return step <= std::max(4U, count_ + 1) && (!stored_ || level() == CpuLevel::avx512);
  }

  CpuLevel level() const { return packet_.level(); }

  bool hasMaskedAccess() const {
    return level() == CpuLevel::avx512 || (level() == CpuLevel::avx2 && elementBytes_ >= 4);
  }

  // One thread owns scratch, so there a run may pass over its neighbours and put them back.
  bool mayOverrun(const Run& run) const {
    return is_contained({localSpace, laneSpace}, pointer_->getType()->getPointerAddressSpace()) &&
           std::cmp_less_equal(std::abs(run.step) * run.lanes * elementBytes_, scratchMargin) &&
           level() != CpuLevel::avx512;
  }

  Value* tagged(Instruction* access) const {
    access->copyMetadata(access_, {LLVMContext::MD_tbaa, LLVMContext::MD_invariant_load});
    return access;
  }

  Value* load(Type* type, Value* address) const {
    return tagged(builder_.CreateAlignedLoad(type, address, alignment_, access_.isVolatile()));
  }

  Value* store(Value* value, Value* address) const {
    return tagged(builder_.CreateAlignedStore(value, address, alignment_, access_.isVolatile()));
  }

  Value* one(Value* address, Value* lane) const {
    if (!stored_) return load(type_, address);
    return store(packet_.item(access_.getOperand(0), lane), address);
  }

  // Which of several racing stores wins is open; the last one does, as if items ran in turn.
  Value* storeOneLane() {
    Value* bits = builder_.CreateZExt(laneBits(builder_, packet_.mask()), builder_.getInt64Ty());
    Value* above = builder_.CreateBinaryIntrinsic(Intrinsic::ctlz, bits, builder_.getTrue());
    return one(packet_.base(pointer_), builder_.CreateSub(builder_.getInt64(63), above));
  }

  Value* tryRuns(int64_t stride) {
    const LaneAddresses addresses(packet_, pointer_);
    const Layout layout = packet_.layout();
    const auto rowStart = [&](unsigned row) {
      return addresses.of(builder_.getInt64(row * layout.columns));
    };
    return packet_.either(
        addresses.follow(stride), [&] { return inRuns(layout.rows, stride, rowStart); },
        [&] { return scattered(); });
  }

  Value* inRuns(unsigned count, int64_t stride, function_ref<Value*(unsigned)> start) {
    const unsigned lanes = packet_.lanes() / count;
    SmallVector<Run> runs;
    for (unsigned i = 0; i < count; ++i)
      runs.push_back({start(i), i * lanes, lanes, stride / elementBytes_});
    const auto eachRun = [&](Value* (Access::*emit)(const Run&)) -> Value* {
      SmallVector<Value*> parts;
      for (const Run& run : runs) parts.push_back((this->*emit)(run));
      return stored_ ? nullptr : concatenate(builder_, parts);
    };
    const auto whole = [&] { return eachRun(&Access::wholeRun); };
    const auto masked = [&] { return eachRun(&Access::maskedRun); };

    if (stored_ && std::abs(runs[0].step) != count_) return masked();
    if (packet_.isFull()) return whole();
    if (mayOverrun(runs[0])) return eachRun(&Access::overrunningRun);
    // Before AVX-512 a masked store is many times slower than a plain one on some processors.
    if (hasMaskedAccess() && (!stored_ || level() == CpuLevel::avx512)) return masked();
    return packet_.either(allLanes(builder_, packet_.mask()), whole,
                          [&] { return hasMaskedAccess() ? masked() : laneByLane(); });
  }

  // A run's span goes from its lowest element to its highest.
  int64_t spanStart(const Run& run) const {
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
    return inMemoryOrder(run, repeatEach(builder_, packet_.mask(), count_));
  }

  Type* elements(unsigned count) const {
    return FixedVectorType::get(type_->getScalarType(), count);
  }

  Value* wholeRun(const Run& run) {
    if (stored_) return store(inMemoryOrder(run, stored_), elementAddress(run, 0));
    const unsigned length = spanLength(run);
    if (std::abs(run.step) == count_)
      return inLaneOrder(run, load(elements(length), elementAddress(run, 0)));
    if (std::abs(run.step) < count_) {
      SmallVector<Value*> columns;
      for (unsigned i = 0; i < count_; ++i) columns.push_back(loadColumn(run, i));
      return joinElements(builder_, columns);
    }
    return loadWithGaps(run, count_);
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
    Value* low = load(elements(half), elementAddress(run, 0));
    Value* high = load(elements(half), elementAddress(run, int64_t{half} - overlap));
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
      return tagged(
          builder_.CreateMaskedStore(inMemoryOrder(run, stored_), address, alignment_, mask));
    Type* type = elements(elementCount(mask->getType()));
    return inLaneOrder(run, tagged(builder_.CreateMaskedLoad(type, address, alignment_, mask,
                                                             Constant::getNullValue(type))));
  }

  Value* overrunningRun(const Run& run) {
    Value* address = elementAddress(run, 0);
    if (run.lanes != packet_.lanes()) {
      Value* isActive =
          anyLane(builder_, slice(builder_, packet_.mask(), run.firstLane, run.lanes));
      address =
          builder_.CreateSelect(isActive, address, packet_.harmlessAddress(address->getType()));
    }
    // The neighbours may be of any type, so these accesses carry no aliasing tags.
    Value* span = builder_.CreateAlignedLoad(elements(std::abs(run.step) * run.lanes), address,
                                             alignment_, access_.isVolatile());
    if (!stored_) return inLaneOrder(run, span);
    Value* updated = builder_.CreateSelect(spanMask(run), inMemoryOrder(run, stored_), span);
    return builder_.CreateAlignedStore(updated, address, alignment_, access_.isVolatile());
  }

  Value* scattered() {
    const bool isWord =
        hasPlainElements() && count_ == 1 && !type_->isVectorTy() && elementBytes_ >= 4;
    if (isWord && level() >= (stored_ ? CpuLevel::avx512 : CpuLevel::avx2)) {
      Value* addresses = LaneAddresses(packet_, pointer_).all();
      if (stored_)
        return tagged(builder_.CreateMaskedScatter(stored_, addresses, alignment_, packet_.mask()));
      Type* type = elements(packet_.lanes());
      return tagged(builder_.CreateMaskedGather(type, addresses, alignment_, packet_.mask(),
                                                Constant::getNullValue(type)));
    }
    if (stored_ && !packet_.isFull()) return laneByLane();
    LaneAddresses addresses(packet_, pointer_);
    addresses.copyToInactiveLanes();
    return packet_.forAllLanes([&](Value* lane) { return one(addresses.of(lane), lane); });
  }

  Value* laneByLane() {
    const LaneAddresses addresses(packet_, pointer_);
    return packet_.forEachLane(access_.getType(),
                               [&](Value* lane) { return one(addresses.of(lane), lane); });
  }

  Packet& packet_;
  IRBuilder<>& builder_;
  Instruction& access_;
  Value* pointer_;
  Type* type_;
  unsigned count_;  // Of elements in one lane's item.
  int64_t elementBytes_;
  Align alignment_;
  Value* stored_;  // Null for a load.
};

}  // namespace

Value* widenAccess(Packet& packet, Instruction& access) { return Access(packet, access).widen(); }

}  // namespace weft
