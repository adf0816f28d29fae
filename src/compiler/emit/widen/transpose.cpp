#include "compiler/emit/widen/transpose.h"

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/ir/wide_values.h"
#include "compiler/target/instruction_set.h"

namespace weft {

using namespace llvm;

namespace {

using Four = SmallVector<Value*, 4>;

// Items of small integers that fill one 16-bit or 32-bit word come apart by shifts.
bool packsInWord(const Type* element, unsigned count) {
  const unsigned bits = element->getPrimitiveSizeInBits();
  return element->isIntegerTy() && bits >= 8 && count > 1 &&
         (bits * count == 16 || bits * count == 32);
}

// These come apart as two words first: shuffles of 16-bit elements are slow, and slow to compile.
bool isFourHalfWords(const Type* element, unsigned count) {
  return count == 4 && element->getPrimitiveSizeInBits() == 16;
}

bool isFourWords(const Type* element, unsigned count, unsigned lanes) {
  return count == 4 && element->getPrimitiveSizeInBits() == 32 && lanes >= 4;
}

// Transposes each 4x4 block that the same 128 bits of four vectors form. No step crosses those
// 128 bits, which every SIMD instruction set does in one cheap instruction.
Four transposeBlocks(IRBuilder<>& builder, const Four& in) {
  const int length = elementCount(in[0]->getType());
  const auto mix = [&](Value* a, Value* b, std::array<int, 4> pattern) {
    SmallVector<int, 64> sources;
    for (int block = 0; block < length; block += 4)
      for (const int i : pattern) sources.push_back(block + (i < 4 ? i : length + i - 4));
    return builder.CreateShuffleVector(a, b, sources);
  };
  const Four pairs = {mix(in[0], in[1], {0, 4, 1, 5}), mix(in[2], in[3], {0, 4, 1, 5}),
                      mix(in[0], in[1], {2, 6, 3, 7}), mix(in[2], in[3], {2, 6, 3, 7})};
  return {mix(pairs[0], pairs[1], {0, 1, 4, 5}), mix(pairs[0], pairs[1], {2, 3, 6, 7}),
          mix(pairs[2], pairs[3], {0, 1, 4, 5}), mix(pairs[2], pairs[3], {2, 3, 6, 7})};
}

// Keeps the backend from merging the shuffles within 128 bits with those across them. AVX2 has no
// instruction for the mixture, and would take three times as many.
Four fenced(IRBuilder<>& builder, Four vectors, CpuLevel level) {
  if (level != CpuLevel::avx2) return vectors;
  for (Value*& vector : vectors) {
    Type* floats = vector->getType()->getWithNewType(builder.getFloatTy());
    vector = builder.CreateBitCast(
        builder.CreateArithmeticFence(builder.CreateBitCast(vector, floats), floats),
        vector->getType());
  }
  return vectors;
}

// The vector that `wide` is copies of, or null.
Value* repeatedIn(Value* wide, unsigned count) {
  auto* shuffle = dyn_cast<ShuffleVectorInst>(wide);
  if (!shuffle) return nullptr;
  const unsigned length = elementCount(shuffle->getOperand(0)->getType());
  const unsigned total = elementCount(wide->getType());
  if (length % count != 0 || length >= total || total % length != 0) return nullptr;
  for (auto [i, source] : enumerate(shuffle->getShuffleMask()))
    if (std::cmp_not_equal(source, i % length)) return nullptr;
  return shuffle->getOperand(0);
}

// The vector of which `wide` has three bytes in every four, or null.
Value* paddedTriples(Value* wide) {
  auto* shuffle = dyn_cast<ShuffleVectorInst>(wide);
  if (!shuffle || !wide->getType()->isIntOrIntVectorTy(8) ||
      3 * elementCount(shuffle->getOperand(0)->getType()) != 4 * elementCount(wide->getType()))
    return nullptr;
  for (auto [i, source] : enumerate(shuffle->getShuffleMask()))
    if (std::cmp_not_equal(source, i / 3 * 4 + i % 3)) return nullptr;
  return shuffle->getOperand(0);
}

}  // namespace

Four splitElements(IRBuilder<>& builder, Value* wide, unsigned count, CpuLevel level) {
  Type* element = wide->getType()->getScalarType();
  const unsigned lanes = elementCount(wide->getType()) / count;
  // AVX-512 picks from any two registers in one instruction. Items that were loaded one by one can
  // instead be put where a transposition wants them.
  const bool isOneStep = level == CpuLevel::avx512 && !isa<ShuffleVectorInst>(wide) &&
                         wide->getType()->getPrimitiveSizeInBits() <= 2 * 8 * registerBytes(level);
  Four result;
  if (Value* row = repeatedIn(wide, count); row && (count != 4 || isa<LoadInst>(row))) {
    for (Value* part : splitElements(builder, row, count, level))
      result.push_back(splat(builder, part, lanes / elementCount(part->getType())));
  } else if (Value* padded = count == 3 ? paddedTriples(wide) : nullptr) {
    result = splitElements(builder, padded, 4, level);
    result.pop_back();
  } else if (packsInWord(element, count)) {
    const unsigned bits = element->getIntegerBitWidth();
    Value* words = builder.CreateBitCast(wide, wideType(builder.getIntNTy(bits * count), lanes));
    for (unsigned i = 0; i < count; ++i)
      result.push_back(
          builder.CreateTrunc(builder.CreateLShr(words, i * bits), wideType(element, lanes)));
  } else if (isFourHalfWords(element, count)) {
    Value* words = builder.CreateBitCast(wide, wideType(builder.getInt32Ty(), 2 * lanes));
    for (Value* word : splitElements(builder, words, 2, level))
      for (const unsigned shift : {0, 16}) {
        Value* half = builder.CreateTrunc(builder.CreateLShr(word, shift),
                                          wideType(builder.getInt16Ty(), lanes));
        result.push_back(builder.CreateBitCast(half, wideType(element, lanes)));
      }
  } else if (isFourWords(element, count, lanes) && !isOneStep) {
    for (unsigned item = 0; item < 4; ++item)
      result.push_back(
          permute(builder, wide, lanes, [&](unsigned i) { return i / 4 * 16 + item * 4 + i % 4; }));
    result = transposeBlocks(builder, fenced(builder, result, level));
  } else {
    for (unsigned i = 0; i < count; ++i)
      result.push_back(
          permute(builder, wide, lanes, [&](unsigned lane) { return lane * count + i; }));
  }
  return result;
}

Value* joinElements(IRBuilder<>& builder, ArrayRef<Value*> elements, CpuLevel level) {
  Type* element = elements[0]->getType()->getScalarType();
  const unsigned count = elements.size();
  const unsigned lanes = elementCount(elements[0]->getType());
  if (packsInWord(element, count)) {
    const unsigned bits = element->getIntegerBitWidth();
    Type* wordsType = wideType(builder.getIntNTy(bits * count), lanes);
    SmallVector<Value*, 4> fields;
    // One undefined element must not spoil the others of its word.
    for (auto [i, field] : enumerate(elements))
      fields.push_back(
          builder.CreateShl(builder.CreateZExt(builder.CreateFreeze(field), wordsType), i * bits));
    return builder.CreateBitCast(builder.CreateOr(fields), wideType(element, lanes * count));
  }
  if (isFourWords(element, count, lanes))
    return permute(builder,
                   concatenateVectors(
                       builder, fenced(builder, transposeBlocks(builder, Four(elements)), level)),
                   lanes * 4, [&](unsigned i) { return i / 4 % 4 * lanes + i / 16 * 4 + i % 4; });
  if (count == 1) return elements[0];
  return builder.CreateShuffleVector(concatenateVectors(builder, elements),
                                     createInterleaveMask(lanes, count));
}

Value* itemsInWords(IRBuilder<>& builder, Value* words, Type* itemType) {
  const unsigned lanes = elementCount(words->getType());
  const unsigned bits = itemType->getPrimitiveSizeInBits();
  if (bits != 24)
    return builder.CreateBitCast(
        builder.CreateTrunc(words, words->getType()->getWithNewBitWidth(bits)),
        wideType(itemType, lanes));
  return permute(builder, builder.CreateBitCast(words, wideType(builder.getInt8Ty(), 4 * lanes)),
                 3 * lanes, [](unsigned i) { return i / 3 * 4 + i % 3; });
}

Value* swapLanes(IRBuilder<>& builder, Value* wide, Value* key, unsigned length) {
  if (const auto* known = dyn_cast<ConstantInt>(key))
    return permute(builder, wide, elementCount(wide->getType()),
                   [&](unsigned lane) { return lane ^ known->getZExtValue(); });
  const unsigned wordsInLane = wide->getType()->getScalarSizeInBits() / 32;
  const unsigned count = length * wordsInLane;
  Type* registerType = wideType(builder.getInt32Ty(), count);
  Value* words = builder.CreateBitCast(
      builder.CreateFreeze(wide),
      wideType(builder.getInt32Ty(), elementCount(wide->getType()) * wordsInLane));
  Value* sources = builder.CreateXor(
      builder.CreateStepVector(registerType),
      splat(builder, builder.CreateMul(key, builder.getInt32(wordsInLane)), count));
  SmallVector<Value*> registers;
  for (unsigned first = 0; first < elementCount(words->getType()); first += count)
    registers.push_back(permuteWords(builder, slice(builder, words, first, count), sources));
  return builder.CreateBitCast(concatenate(builder, registers), wide->getType());
}

}  // namespace weft
