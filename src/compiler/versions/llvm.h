// This folder holds all that differs between LLVM 19 and 22. This file has the IR's share.
#pragma once

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/TargetParser/Triple.h>

namespace weft {

// LLVM 22 has members for these three, which LLVM 19 lacks.

template <class Set, class Range>
void insertAll(Set& set, Range&& range) {
  set.insert(std::begin(range), std::end(range));
}

template <class Map>
Map::mapped_type lookUpOr(const Map& map, const typename Map::key_type& key,
                          typename Map::mapped_type otherwise) {
  const auto found = map.find(key);
  return found == map.end() ? otherwise : found->second;
}

inline llvm::AttributeSet attributesOf(const llvm::Argument& parameter) {
  return parameter.getParent()->getAttributes().getParamAttrs(parameter.getArgNo());
}

// As many of the low bits of `value` as the type has.
inline llvm::Constant* truncatedInteger(llvm::Type* type, uint64_t value) {
  return llvm::ConstantInt::get(type,
                                llvm::APInt(64, value).zextOrTrunc(type->getScalarSizeInBits()));
}

inline llvm::Type* accessedType(const llvm::Instruction& loadOrStore) {
  return llvm::getLoadStoreType(const_cast<llvm::Instruction*>(&loadOrStore));
}

inline void setAlignment(llvm::Instruction& loadOrStore, llvm::Align alignment) {
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&loadOrStore))
    load->setAlignment(alignment);
  else
    llvm::cast<llvm::StoreInst>(loadOrStore).setAlignment(alignment);
}

#if LLVM_VERSION_MAJOR >= 22

template <class Work>
auto onExit(Work work) {
  return llvm::scope_exit(std::move(work));
}

// The terms that GEPOperator::collectOffset fills in.
using OffsetTerms = llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4>;

// What modules and the registry of targets take.
inline llvm::Triple asArgument(const llvm::Triple& triple) { return triple; }

// What DIBuilder and SplitBlockAndInsertSimpleForLoop take.
inline llvm::BasicBlock::iterator placeOf(llvm::Instruction& before) {
  return before.getIterator();
}

inline bool takesScalarAt(llvm::Intrinsic::ID intrinsic, unsigned operand) {
  return llvm::isVectorIntrinsicWithScalarOpAtArg(intrinsic, operand, nullptr);
}

inline bool mayEscape(const llvm::Value& pointer) {
  return llvm::PointerMayBeCaptured(&pointer, /*ReturnCaptures=*/true);
}

inline llvm::KnownBits knownBitsIgnoringFlags(const llvm::Value* value,
                                              const llvm::DataLayout& layout) {
  return llvm::computeKnownBits(value, layout, nullptr, nullptr, nullptr, /*UseInstrInfo=*/false);
}

inline std::string spirDataLayout() {
  return llvm::Triple("spir64-unknown-unknown").computeDataLayout();
}

#else

template <class Work>
auto onExit(Work work) {
  return llvm::make_scope_exit(std::move(work));
}

using OffsetTerms = llvm::MapVector<llvm::Value*, llvm::APInt>;

inline std::string asArgument(const llvm::Triple& triple) { return triple.str(); }

inline llvm::Instruction* placeOf(llvm::Instruction& before) { return &before; }

inline bool takesScalarAt(llvm::Intrinsic::ID intrinsic, unsigned operand) {
  return llvm::isVectorIntrinsicWithScalarOpAtArg(intrinsic, operand);
}

inline bool mayEscape(const llvm::Value& pointer) {
  return llvm::PointerMayBeCaptured(&pointer, /*ReturnCaptures=*/true, /*StoreCaptures=*/true);
}

inline llvm::KnownBits knownBitsIgnoringFlags(const llvm::Value* value,
                                              const llvm::DataLayout& layout) {
  return llvm::computeKnownBits(value, layout, 0, nullptr, nullptr, nullptr,
                                /*UseInstrInfo=*/false);
}

inline std::string spirDataLayout() {
  return "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";
}

#endif

}  // namespace weft
