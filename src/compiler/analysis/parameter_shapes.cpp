#include "compiler/analysis/parameter_shapes.h"

#include "compiler/ir/item_parameters.h"

namespace weft {

ShapeOptions shapeOptions(llvm::Function& function, const Plan& plan, Layout layout,
                          const VariantKey& key) {
  ShapeOptions options{layout, std::vector(function.arg_size(), Shape::uniform()),
                       key.hasSmallBuffers};
  const auto shapeOf = [&](unsigned which) -> Shape& {
    return options.parameters[itemParameter(function, which)->getArgNo()];
  };
  shapeOf(laneParameter) = shapeOf(linearIdParameter) = Shape::laneIndex(layout);
  if (layout.lanes() == plan.layout.lanes()) shapeOf(laneParameter).zeroBits = 32;
  options.isTiled =
      plan.runsByGroup && key.localSize && (*key.localSize)[1] >= 4 && layout == plan.layout;
  if (!plan.runsByGroup) {
    shapeOf(globalIdParameter + plan.dimensions[0]).stride = 1;
    shapeOf(globalIdParameter + plan.dimensions[1]).rowStep = layout.rows > 1 ? 1 : 0;
  }
  return options;
}

ShapeOptions shapeOptionsInGroup(llvm::Function& kernel) {
  ShapeOptions options{{1, 2}, std::vector(kernel.arg_size(), Shape::uniform())};
  for (unsigned which = globalIdParameter; which < itemParameterCount; ++which)
    if (which < groupIdParameter || which >= linearIdParameter)
      options.parameters[itemParameter(kernel, which)->getArgNo()] = Shape::varying();
  return options;
}

ShapeOptions shapeOptionsBetweenBarriers(llvm::Function& kernel) {
  ShapeOptions options = shapeOptionsInGroup(kernel);
  options.spansGroup = true;
  options.runsInParts = true;
  return options;
}

}  // namespace weft
