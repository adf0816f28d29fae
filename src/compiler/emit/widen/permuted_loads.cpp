#include "compiler/emit/widen/permuted_loads.h"

#include "compiler/emit/widen/lane_addresses.h"
#include "compiler/ir/scratch_layout.h"
#include "compiler/ir/wide_values.h"
#include "compiler/target/instruction_set.h"

namespace weft {

using namespace llvm;

namespace {

constexpr unsigned wordBytes = 4;
constexpr unsigned bytesInRegister = permutedLanes * wordBytes;

Constant* like(const Value* value, uint64_t number) {
  return ConstantInt::get(value->getType(), number);
}

// The items, of at most a word, that start `places` bytes into what `wordsAt` picks words from.
Value* itemsAt(IRBuilder<>& builder, const Item& item, Value* places, bool mayStraddle,
               function_ref<Value*(Value*)> wordsAt) {
  Value* indices = builder.CreateLShr(places, 2);
  Value* words = wordsAt(indices);
  if (mayStraddle || item.bytes() < wordBytes) {
    Value* next = mayStraddle ? wordsAt(builder.CreateAdd(indices, like(indices, 1))) : words;
    words = builder.CreateIntrinsic(words->getType(), Intrinsic::fshr,
                                    {next, words, builder.CreateShl(places, 3)});
  }
  return item.bytes() < wordBytes
             ? words
             : builder.CreateBitCast(words, wideType(item.type, permutedLanes));
}

// Element i of the result is word indices[i] of all the registers together.
Value* pickWords(IRBuilder<>& builder, ArrayRef<Value*> registers, Value* indices) {
  if (registers.size() == 1) return permuteWords(builder, registers[0], indices);
  if (registers.size() == 2) return permuteWords(builder, registers[0], registers[1], indices);
  const size_t half = std::bit_ceil(registers.size()) / 2;
  Value* low = pickWords(builder, registers.take_front(half), indices);
  Value* high = pickWords(builder, registers.drop_front(half), indices);
  Value* isLow = builder.CreateIsNull(builder.CreateAnd(indices, half * permutedLanes));
  return builder.CreateSelect(isLow, low, high);
}

// The neighbours of an item may be of any type, so these loads carry no aliasing tags.
SmallVector<Value*> loadRegisters(IRBuilder<>& builder, Value* start, unsigned bytes) {
  SmallVector<Value*> registers;
  for (unsigned offset = 0; offset < bytes; offset += bytesInRegister) {
    const unsigned count = std::min(bytes - offset, bytesInRegister);
    Value* part =
        builder.CreateAlignedLoad(FixedVectorType::get(builder.getInt8Ty(), count),
                                  builder.CreatePtrAdd(start, builder.getInt64(offset)), Align(1));
    part = permute(builder, part, bytesInRegister, [&](unsigned i) { return i % count; });
    registers.push_back(builder.CreateBitCast(part, wideType(builder.getInt32Ty(), permutedLanes)));
  }
  return registers;
}

// The two windows of one register of lanes. They hold only bytes that lie between two items.
class Windows {
 public:
  // It is all vector code, since moves from scalar registers would take longer.
  Windows(IRBuilder<>& builder, Value* offsets, int64_t itemBytes)
      : builder_(builder), itemBytes_(itemBytes) {
    const auto ofLane = [&](unsigned lane) {
      return permute(builder, offsets, permutedLanes, [&](unsigned) { return lane; });
    };
    Value* head = ofLane(0);
    Value* last = ofLane(permutedLanes - 1);
    lastPlace_ = builder.CreateBinaryIntrinsic(Intrinsic::smin, builder.CreateSub(last, head),
                                               like(head, bytesInRegister - itemBytes));
    lastPlace_ = builder.CreateBinaryIntrinsic(Intrinsic::smax, lastPlace_, like(head, 0));
    starts_ = {head, builder.CreateSub(last, lastPlace_)};
    isInTail_ = builder.CreateICmpSGE(offsets, starts_[1]);
    places_ = builder.CreateSub(offsets, builder.CreateSelect(isInTail_, starts_[1], head));
  }

  Value* places() const { return places_; }

  // Whether each lane's item lies outside its window, or at no multiple of `unit` bytes.
  Value* misses(unsigned unit) const {
    if (unit == 1) return builder_.CreateICmpUGT(places_, lastPlace_);
    // The rotation makes a place that is no such multiple a large number.
    Value* units = builder_.CreateIntrinsic(places_->getType(), Intrinsic::fshr,
                                            {places_, places_, like(places_, Log2_32(unit))});
    return builder_.CreateICmpUGT(units, builder_.CreateLShr(lastPlace_, Log2_32(unit)));
  }

  void load(Value* base) {
    Type* bytes = wideType(builder_.getInt8Ty(), bytesInRegister);
    Value* lastPlace = permute(builder_, builder_.CreateBitCast(lastPlace_, bytes), bytesInRegister,
                               [](unsigned) { return 0; });
    Value* places = builder_.CreateSub(builder_.CreateStepVector(bytes),
                                       ConstantInt::get(bytes, itemBytes_ - 1));
    Value* mask = builder_.CreateICmpSLE(places, lastPlace);
    for (auto [words, start] : zip(words_, starts_)) {
      Value* offset = builder_.CreateExtractElement(start, uint64_t{0});
      Value* address =
          builder_.CreatePtrAdd(base, builder_.CreateSExt(offset, builder_.getInt64Ty()));
      words = builder_.CreateBitCast(
          builder_.CreateMaskedLoad(bytes, address, Align(1), mask, Constant::getNullValue(bytes)),
          places_->getType());
    }
  }

  Value* wordsAt(Value* indices) const {
    Value* inHead = permuteWords(builder_, words_[0], indices);
    return builder_.CreateSelect(isInTail_, permuteWords(builder_, words_[1], indices), inHead);
  }

 private:
  IRBuilder<>& builder_;
  int64_t itemBytes_;
  std::array<Value*, 2> starts_{};  // The offsets of the head and the tail, in every lane.
  Value* lastPlace_;                // At which an item still fits in a window.
  Value* isInTail_;
  Value* places_;  // Of each lane's item in its window.
  std::array<Value*, 2> words_{};
};

Value* lookUp(const Access& access, const Table& table, Value* start, unsigned lanes) {
  Packet& packet = access.packet;
  IRBuilder<>& builder = packet.builder();
  const Item& item = access.item;
  const SmallVector<Value*> registers = loadRegisters(builder, start, table.bytes);
  const auto wordsAt = [&](Value* indices) { return pickWords(builder, registers, indices); };
  // An inactive lane's place may be poison, which must not spoil a whole permutation.
  Value* all = builder.CreateFreeze(wideOffsets(packet, table.place));
  const auto eachRegister = [&](function_ref<Value*(Value*)> at) {
    SmallVector<Value*> parts;
    for (unsigned first = 0; first < lanes; first += permutedLanes)
      parts.push_back(at(slice(builder, all, first, permutedLanes)));
    return concatenate(builder, parts);
  };
  if (item.bytes() <= wordBytes)
    return eachRegister(
        [&](Value* places) { return itemsAt(builder, item, places, table.mayStraddle, wordsAt); });

  Type* word = item.elementBytes == wordBytes ? item.type->getScalarType() : builder.getInt32Ty();
  SmallVector<Value*> words;
  for (unsigned i = 0; i < item.bytes() / wordBytes; ++i)
    words.push_back(eachRegister([&](Value* places) {
      Value* indices = builder.CreateAdd(builder.CreateLShr(places, 2), like(places, i));
      return builder.CreateBitCast(wordsAt(indices), wideType(word, permutedLanes));
    }));
  return builder.CreateBitCast(packet.join(words), wideType(item.type, lanes));
}

}  // namespace

Value* loadFromTable(const Access& access, unsigned lanes, Packet::Emitter otherwise) {
  IRBuilder<>& builder = access.packet.builder();
  const Table table = *findTable(access.original, access.packet.shapes());
  Value* start = uniformAddress(access.packet, table.start);
  const auto permuted = [&] { return lookUp(access, table, start, lanes); };
  if (!table.mayEndEarly) return permuted();
  // Some lane reads from the table, so its page is there.
  constexpr uint64_t page = smallestPage;
  Value* inPage = builder.CreateAnd(builder.CreatePtrToInt(start, builder.getInt64Ty()), page - 1);
  return access.packet.either(builder.CreateICmpULE(inPage, builder.getInt64(page - table.bytes)),
                              permuted, otherwise);
}

Value* loadFromWindows(const Access& access, unsigned lanes, Packet::Emitter otherwise) {
  Packet& packet = access.packet;
  IRBuilder<>& builder = packet.builder();
  const auto [base, offsets] = LaneAddresses(packet, access.pointer).inBytes();
  const int64_t bytes = access.item.bytes();
  const bool mayStraddle = std::cmp_less(getLoadStoreAlignment(&access.original).value(), bytes) ||
                           !isPowerOf2_64(bytes);
  Value* frozen = builder.CreateFreeze(offsets);
  SmallVector<Windows, 2> all;
  SmallVector<Value*> misses;
  for (unsigned first = 0; first < lanes; first += permutedLanes) {
    const Windows& windows =
        all.emplace_back(builder, slice(builder, frozen, first, permutedLanes), bytes);
    misses.push_back(windows.misses(mayStraddle ? 1 : bytes));
    // The windows' ends must be those of active lanes.
    if (!packet.isFull())
      misses.push_back(builder.CreateNot(slice(builder, packet.mask(), first, permutedLanes)));
  }
  const auto permuted = [&, base = base] {
    SmallVector<Value*> parts;
    for (Windows& windows : all) {
      windows.load(base);
      parts.push_back(itemsAt(builder, access.item, windows.places(), mayStraddle,
                              [&](Value* indices) { return windows.wordsAt(indices); }));
    }
    return concatenate(builder, parts);
  };
  return packet.either(builder.CreateIsNull(laneBits(builder, builder.CreateOr(misses))), permuted,
                       otherwise);
}

}  // namespace weft
