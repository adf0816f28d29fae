#include "compiler/frontend/type_nesting.h"

#include "compiler/versions/clang.h"

namespace weft {

using namespace clang;

namespace {

// The type itself, if it is made of no other.
QualType innerTypeOf(const Type& type) {
  if (const auto* pointer = dyn_cast<PointerType>(&type)) return pointer->getPointeeType();
  if (const auto* array = dyn_cast<ArrayType>(&type)) return array->getElementType();
  if (const auto* atomic = dyn_cast<AtomicType>(&type)) return atomic->getValueType();
  return type.getLocallyUnqualifiedSingleStepDesugaredType();
}

}  // namespace

void TypeNesting::addNewTypes() {
  while (typesSeen_ < context_.getTypes().size()) {
    const Type* type = context_.getTypes()[typesSeen_++];
    const QualType inner = innerTypeOf(*type);
    if (inner.getTypePtrOrNull() == type) continue;
    const Extent extent = extentOf(inner);
    const unsigned levels = isMereSpelling(*type) ? 0 : 1;
    note(type, {extent.depth + levels, type->isPointerType() ? 0 : extent.members});
  }
}

void TypeNesting::addDefinition(const RecordDecl& record) {
  addNewTypes();
  Extent extent;
  for (const FieldDecl* field : record.fields()) {
    const Extent inner = extentOf(field->getType());
    extent = {std::max(extent.depth, inner.depth + 1), extent.members + inner.members + 1};
  }
  note(record.getCanonicalDecl(), extent);
}

// A typedef may have named a structure before that was defined.
TypeNesting::Extent TypeNesting::extentOf(QualType type) const {
  const Extent own = extents_.lookup(type.getTypePtr());
  const RecordDecl* record = type->getAsRecordDecl();
  if (!record) return own;
  const Extent defined = extents_.lookup(record->getCanonicalDecl());
  return {std::max(own.depth, defined.depth), defined.members};
}

void TypeNesting::note(const void* typeOrRecord, Extent extent) {
  extents_[typeOrRecord] = extent;
  largest_ = {std::max(largest_.depth, extent.depth), std::max(largest_.members, extent.members)};
}

}  // namespace weft
