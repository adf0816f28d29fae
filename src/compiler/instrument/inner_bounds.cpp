#include "compiler/instrument/inner_bounds.h"

namespace weft {

using namespace llvm;

namespace {

// The test of the whole object covers it.
bool isWholeVariable(const Value* pointer, const Type* array) {
  if (const auto* variable = dyn_cast<AllocaInst>(pointer))
    return variable->getAllocatedType() == array;
  const auto* variable = dyn_cast<GlobalVariable>(pointer);
  return variable && variable->getValueType() == array;
}

}  // namespace

SmallVector<Subscript, 2> innerSubscriptsOf(IRBuilder<>& builder, Value* pointer) {
  using namespace PatternMatch;
  SmallVector<Subscript, 2> subscripts;
  for (auto* step = dyn_cast<GEPOperator>(pointer);
       step && step->getNumIndices() > 1 && match(step->getOperand(1), m_Zero());
       step = dyn_cast<GEPOperator>(step->getPointerOperand())) {
    Type* type = step->getSourceElementType();
    for (Value* index : drop_begin(step->indices())) {
      const auto* array = dyn_cast<ArrayType>(type);
      type = GetElementPtrInst::getTypeAtIndex(type, index);
      // An array of one is the old way to declare a member of any length.
      if (!array || array->getNumElements() <= 1 ||
          isWholeVariable(step->getPointerOperand(), array))
        continue;
      const auto* known = dyn_cast<ConstantInt>(index);
      if (!known || known->getValue().uge(array->getNumElements()))
        subscripts.push_back({builder.CreateSExt(index, builder.getInt64Ty()),
                              builder.getInt64(array->getNumElements())});
    }
  }
  return subscripts;
}

}  // namespace weft
