#include "tools/offline/irregularity.h"

#include "compiler/ir/address_space.h"
#include "compiler/versions/llvm.h"
#include "tools/offline/listing.h"

namespace weft {

using namespace llvm;

namespace {

// The nearest source of `pointer` that has no stride, although nothing that it is computed from
// lacks one. What is read from memory is a source, wherever it lies.
const Instruction* findOrigin(const Value& pointer, const ShapeAnalysis& shapes) {
  const auto isIrregular = [&](const Value* value) {
    return isa<Instruction, Argument>(value) && !shapes.of(value).hasStride();
  };
  SetVector<const Value*> sources;
  sources.insert(&pointer);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (size_t i = 0; i < sources.size(); ++i) {
    const auto* source = dyn_cast<Instruction>(sources[i]);
    if (!source) continue;
    const auto irregular = make_filter_range(source->operand_values(), isIrregular);
    if (irregular.empty() || source->mayReadFromMemory()) return source;
    insertAll(sources, irregular);
  }
  return nullptr;
}

const char* describeOrigin(const Instruction& origin, const ShapeAnalysis& shapes) {
  if (const auto* load = dyn_cast<LoadInst>(&origin);
      load && load->getPointerAddressSpace() == laneSpace)
    return "the address comes from a private array, or from before a barrier";
  if (origin.mayReadFromMemory()) return "the address depends on a value that is loaded";
  if (isa<PHINode, SelectInst, CmpInst, MinMaxIntrinsic>(origin))
    return "the address depends on a choice that each work-item makes";
  if (origin.isIntDivRem()) return "the index is divided";
  if (isa<SIToFPInst, UIToFPInst>(origin)) return "the index goes through floating point";
  if (isa<CastInst>(origin)) return "the index may wrap around";
  if (is_contained({Instruction::Mul, Instruction::Shl}, origin.getOpcode()) &&
      any_of(origin.operands(), [&](const Use& use) { return shapes.of(use).isUniformInRows(); }))
    return "work-items lie a run-time distance apart, by the product";
  if (origin.isShift() || origin.isBitwiseLogicOp()) return "the index has bits shifted or masked";
  return "the index stops growing evenly";
}

}  // namespace

std::string whyScattered(const Value& pointer, const ShapeAnalysis& shapes) {
  const Shape shape = shapes.of(&pointer);
  if (shape.hasStride() && shape.stride == 0) return "runs of work-items share an address";
  if (shape.hasStride())
    return fmt::format("work-items lie {} bytes apart", std::abs(shape.stride));
  const Instruction* origin = findOrigin(pointer, shapes);
  if (!origin) return "each work-item has an address of its own";
  return describeOrigin(*origin, shapes) + onLine(placeOf(*origin));
}

}  // namespace weft
