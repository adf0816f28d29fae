#include "compiler/instrument/inner_bounds.h"

#include "compiler/instrument/marks.h"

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

void markInnerBounds(IRBuilder<>& builder, Value* pointer, Value* isInsideObject,
                     StringRef objectName) {
  using namespace PatternMatch;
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
      Value* wide = builder.CreateSExt(index, builder.getInt64Ty());
      Value* length = builder.getInt64(array->getNumElements());
      Value* isOutside = builder.CreateICmpUGE(wide, length);
      if (isOutside != builder.getFalse())
        markFault(builder, Fault::innerBounds, builder.CreateAnd(isOutside, isInsideObject),
                  {wide, length}, objectName);
    }
  }
}

}  // namespace weft
