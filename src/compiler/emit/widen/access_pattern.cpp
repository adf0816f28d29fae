#include "compiler/emit/widen/access_pattern.h"

#include "compiler/analysis/lane_pattern.h"
#include "compiler/emit/widen/lane_addresses.h"
#include "compiler/ir/address_space.h"
#include "compiler/ir/wide_values.h"

namespace weft {

using namespace llvm;

namespace {

// The address that the offsets count from. Only an active lane can tell it.
Value* originOf(const Access& access, ArrayRef<int64_t> offsets) {
  Packet& packet = access.packet;
  IRBuilder<>& builder = packet.builder();
  const auto [base, bytes] = LaneAddresses(packet, access.pointer).inBytes();
  const SmallVector<uint32_t, 16> known(offsets);
  Value* origins = builder.CreateSub(bytes, ConstantDataVector::get(builder.getContext(), known));
  Value* lane = packet.isFull() ? builder.getInt64(0)
                                : firstSetBit(builder, laneBits(builder, packet.mask()));
  return builder.CreatePtrAdd(
      base, builder.CreateSExt(builder.CreateExtractElement(origins, lane), builder.getInt64Ty()));
}

}  // namespace

Value* accessInPattern(const Access& access) {
  Packet& packet = access.packet;
  IRBuilder<>& builder = packet.builder();
  const LaneOffsets offsets = *findLanePattern(access.pointer, packet.shapes());
  Value* origin = originOf(access, offsets);
  const int64_t itemBytes = access.item.bytes();
  const unsigned length = spanBytes / itemBytes;
  const unsigned lanes = packet.lanes();
  Type* spanType = wideType(access.item.type, length);
  // Masks are shuffled as words, which the backend does best.
  Value* active = builder.CreateSExt(packet.mask(), wideType(builder.getInt32Ty(), lanes));
  // One thread owns scratch, so there a span may pass over its neighbours and put them back.
  const bool mayOverrun =
      packet.isFull() && access.pointer->getType()->getPointerAddressSpace() == localSpace;

  Value* result = PoisonValue::get(wideType(access.item.type, lanes));
  for (const int64_t start : spansOf(offsets)) {
    SmallVector<int, 16> laneAt(length, lanes);
    SmallVector<int, 16> placeOf(lanes, -1);
    for (auto [lane, offset] : enumerate(offsets))
      if (start <= offset && offset < start + spanBytes)
        laneAt[placeOf[lane] = (offset - start) / itemBytes] = lane;
    const auto inMemoryOrder = [&](Value* wide) {
      return builder.CreateShuffleVector(wide, Constant::getNullValue(wide->getType()), laneAt);
    };
    Value* address = builder.CreatePtrAdd(origin, builder.getInt64(start));
    Value* mask = builder.CreateIsNeg(inMemoryOrder(active));
    // The neighbours may be of any type, so this carries no aliasing tags.
    Value* span =
        mayOverrun ? builder.CreateAlignedLoad(spanType, address, access.alignment) : nullptr;
    if (access.stored) {
      std::ranges::replace(laneAt, static_cast<int>(lanes), -1);
      Value* items = inMemoryOrder(access.stored);
      if (span) {
        // Unless it is volatile, the backend makes a masked store of it after all.
        builder.CreateAlignedStore(builder.CreateSelect(mask, items, span), address,
                                   access.alignment, /*isVolatile=*/true);
      } else {
        access.tagged(builder.CreateMaskedStore(items, address, access.alignment, mask));
      }
      continue;
    }
    if (!span)
      span = access.tagged(builder.CreateMaskedLoad(spanType, address, access.alignment, mask,
                                                    Constant::getNullValue(spanType)));
    SmallVector<int, 16> sources;
    for (unsigned lane = 0; lane < lanes; ++lane)
      sources.push_back(placeOf[lane] < 0 ? lane : lanes + lane);
    result =
        builder.CreateShuffleVector(result, builder.CreateShuffleVector(span, placeOf), sources);
  }
  return access.stored ? nullptr : result;
}

Value* loadInChunks(const Access& access) {
  Packet& packet = access.packet;
  IRBuilder<>& builder = packet.builder();
  const Item& item = access.item;
  const Chunks chunks =
      *findChunks(access.pointer, item.bytes(), item.elementBytes, packet.shapes());
  Value* firstLane = LaneAddresses(packet, access.pointer).of(builder.getInt64(0));
  SmallVector<Value*> parts;
  for (const int64_t start : chunks.starts)
    parts.push_back(
        access.load(wideType(item.type->getScalarType(), chunks.bytes / item.elementBytes),
                    builder.CreatePtrAdd(firstLane, builder.getInt64(start - chunks.offsets[0]))));
  return permute(
      builder, concatenate(builder, parts), packet.lanes() * item.count, [&](unsigned i) {
        const int64_t offset = chunks.offsets[i / item.count];
        const size_t chunk = upper_bound(chunks.starts, offset) - chunks.starts.begin() - 1;
        return (chunk * chunks.bytes + offset - chunks.starts[chunk]) / item.elementBytes +
               i % item.count;
      });
}

}  // namespace weft
