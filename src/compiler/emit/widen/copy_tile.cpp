#include "compiler/emit/widen/copy_tile.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/analysis/access_form.h"
#include "compiler/emit/widen/combine_accesses.h"
#include "compiler/emit/widen/find_rectangles.h"
#include "compiler/emit/widen/prefetch_tiles.h"
#include "compiler/ir/prefetch.h"
#include "compiler/versions/llvm.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

// Shorter rows gain nothing over gathers.
constexpr size_t shortestRow = 4;
// Even where the ids are transposed, two of so many work-items mostly copy neighbours.
constexpr unsigned itemsThatShowRows = 40;
constexpr unsigned mostUnrolledPackets = 4;
constexpr int64_t mostRegistersOfValue = 4;

bool loads(const Rectangle& rectangle) { return rectangle.first->addresses.size() > 1; }

bool isAccess(const Recipe::Step& step) { return isa<LoadInst, StoreInst>(step.operation); }

// One register of the recipe's widest numbers, or as much of that as a row fills.
unsigned lanesFor(const Rectangle& rectangle, CpuLevel level) {
  int64_t bytes = 1;
  for (const Recipe::Step& step : rectangle.first->recipe->steps) {
    const Item item(isAccess(step) ? accessedType(*step.operation) : step.operation->getType(),
                    step.operation->getDataLayout());
    bytes = std::max({bytes, item.elementBytes, item.bytes() / mostRegistersOfValue});
  }
  return std::bit_floor(std::clamp<unsigned>(registerBytes(level) / bytes, 1, rectangle.columns));
}

// If less is loaded, the trace has probably taken a bounds check the wrong way.
bool isWorthwhile(ArrayRef<Rectangle> rectangles, size_t workItems) {
  size_t loaded = 0;
  size_t rows = 0;
  for (const Rectangle& rectangle : rectangles) {
    if (loads(rectangle)) loaded += size_t{rectangle.rows} * rectangle.columns;
    rows += rectangle.rows;
  }
  return 4 * loaded >= workItems && loaded >= shortestRow * rows;
}

// Whether packets need gathers for the copy, or masks in each of many short rows.
bool isIrregular(Function& region, const ShapeAnalysis& shapes, CpuLevel level) {
  return any_of(instructions(region), [&](const Instruction& access) {
    return isStagingAccess(access) &&
           ((shapes.options().isTiled && !shapes.schedule().hasAllLanes(*access.getParent())) ||
            accessForm(access, shapes, level, true) > AccessForm::runs);
  });
}

// Whether packets clamp each of their rows, or work out each row's place in the tile.
bool worksOnEachRow(Function& region, const ShapeAnalysis& shapes) {
  return any_of(instructions(region), [&](const Instruction& instruction) {
    if (isa<StoreInst>(instruction))
      return isStagingAccess(instruction) && !shapes.of(instruction.getOperand(1)).rowStep;
    const Shape shape = shapes.of(&instruction);
    return isa<SelectInst, MinMaxIntrinsic>(instruction) && shape.isRegular() && !shape.rowStep;
  });
}

class CopyBuilder {
 public:
  CopyBuilder(Vectorizer& vectorizer, IRBuilder<>& builder)
      : vectorizer_(vectorizer),
        builder_(builder),
        function_(*builder.GetInsertBlock()->getParent()) {}

  void run(const Staging& staging, ArrayRef<Rectangle> rectangles) {
    BasicBlock* interior = newBlock("tile.interior");
    BasicBlock* border = newBlock("tile.border");
    builder_.CreateCondBr(staging.test.emit(builder_), interior, border,
                          MDBuilder(builder_.getContext()).createLikelyBranchWeights());
    IRBuilder<>(border).CreateRet(builder_.getFalse());
    builder_.SetInsertPoint(interior);
    for (const Rectangle& rectangle : rectangles) copy(rectangle);
    for (const auto& [address, value] : staging.state) builder_.CreateStore(value, address);
    builder_.CreateRet(builder_.getTrue());
    for (CallInst* call : calls_) {
      InlineFunctionInfo info;
      InlineFunction(*call, info);
    }
  }

 private:
  BasicBlock* newBlock(StringRef name) {
    return BasicBlock::Create(builder_.getContext(), name, &function_);
  }

  void repeat(unsigned count, unsigned mostUnrolled, function_ref<void(Value*)> body) {
    if (count <= mostUnrolled) {
      for (unsigned i = 0; i < count; ++i) body(builder_.getInt64(i));
      return;
    }
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* header = newBlock("tile.loop");
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    PHINode* trip = builder_.CreatePHI(builder_.getInt64Ty(), 2);
    body(trip);
    Value* next = builder_.CreateNUWAdd(trip, builder_.getInt64(1));
    trip->addIncoming(builder_.getInt64(0), before);
    trip->addIncoming(next, builder_.GetInsertBlock());
    BasicBlock* after = newBlock("tile.next");
    builder_.CreateCondBr(builder_.CreateICmpNE(next, builder_.getInt64(count)), header, after);
    builder_.SetInsertPoint(after);
  }

  // The code for one element. It takes the addresses, and then the shared values.
  Function& elementCode(const Recipe& recipe, ArrayRef<Value*> arguments, size_t addresses) {
    const auto types = map_to_vector(arguments, std::mem_fn(&Value::getType));
    Function& code = *Function::Create(FunctionType::get(builder_.getVoidTy(), types, false),
                                       Function::InternalLinkage, "element", function_.getParent());
    IRBuilder<> builder(BasicBlock::Create(code.getContext(), "", &code));
    Argument* shared = code.arg_begin() + addresses;
    SmallVector<Instruction*> made;
    for (const Recipe::Step& step : recipe.steps) {
      Instruction* copy = made.emplace_back(step.operation->clone());
      // It stands for other instructions too.
      copy->dropUnknownNonDebugMetadata();
      for (auto [i, operand] : enumerate(step.operands)) {
        Value* const* value = std::get_if<Value*>(&operand);
        if (value) copy->setOperand(i, isa<Constant>(*value) ? *value : shared++);
        if (!value) copy->setOperand(i, made[std::get<unsigned>(operand)]);
      }
      if (isAccess(step))
        copy->setOperand(
            step.operands.size(),
            builder.CreateInBoundsPtrAdd(code.getArg(step.address), builder.getInt64(step.offset)));
      builder.Insert(copy);
    }
    builder.CreateRetVoid();
    return code;
  }

  // For the rectangle's first element.
  SmallVector<Value*> argumentsOf(const StagedElement& element) {
    SmallVector<Value*> arguments;
    for (const Recipe::Step& step : make_filter_range(element.recipe->steps, isAccess)) {
      if (step.address < arguments.size()) continue;
      const IndexSum& address = element.addresses[step.address];
      Value* root = builder_.CreateAddrSpaceCast(
          address.root, getLoadStorePointerOperand(step.operation)->getType());
      arguments.push_back(builder_.CreatePtrAdd(root, address.emit(builder_)));
    }
    for (const Recipe::Step& step : element.recipe->steps)
      for (const Recipe::Operand& operand : step.operands)
        if (Value* const* value = std::get_if<Value*>(&operand); value && !isa<Constant>(*value))
          arguments.push_back(*value);
    return arguments;
  }

  SmallVector<Value*> advanced(SmallVector<Value*> arguments, const Addresses& steps,
                               Value* times) {
    for (auto [address, step] : zip(arguments, steps))
      address = builder_.CreatePtrAdd(address, builder_.CreateMul(step.emit(builder_), times));
    return arguments;
  }

  void copy(const Rectangle& rectangle) {
    const SmallVector<Value*> arguments = argumentsOf(*rectangle.first);
    const size_t addresses = rectangle.first->addresses.size();
    Function* code = &elementCode(*rectangle.first->recipe, arguments, addresses);
    const unsigned lanes = lanesFor(rectangle, vectorizer_.level());
    if (lanes > 1) {
      ShapeOptions options{{1, lanes}, std::vector(arguments.size(), Shape::uniform())};
      // The code has only constant offsets, which cannot wrap.
      options.hasSmallBuffers = true;
      for (auto [shape, stride] : zip(options.parameters, rectangle.strides))
        shape.stride = stride.constant;
      combineNeighbours(*code, ShapeAnalysis(*code, options));
      code = &vectorizer_.widen(*code, ShapeAnalysis(*code, options), false);
    }
    repeat(rectangle.rows, 1, [&](Value* row) {
      const SmallVector<Value*> start = advanced(arguments, rectangle.pitches, row);
      const auto copyFrom = [&](Value* column) {
        calls_.push_back(builder_.CreateCall(code, advanced(start, rectangle.strides, column)));
      };
      prefetchNextTile(start[0], rectangle);
      repeat(rectangle.columns / lanes, mostUnrolledPackets, [&](Value* packet) {
        copyFrom(builder_.CreateMul(packet, builder_.getInt64(lanes)));
      });
      // The last packet ends with the row, and stores some elements a second time.
      if (rectangle.columns % lanes != 0) copyFrom(builder_.getInt64(rectangle.columns - lanes));
    });
  }

  // A tile has more rows than the processor's own prefetcher can follow. Unless a loop knows its
  // next tile, that lies to the right.
  void prefetchNextTile(Value* row, const Rectangle& rectangle) {
    const StagedElement& first = *rectangle.first;
    if (rectangle.rows == 1 || rectangle.columns == 1 || !loads(rectangle)) return;
    const Instruction& load = *find_if(first.recipe->steps, isAccess)->operation;
    if (!first.prefetched && load.hasMetadata(prefetchedMark)) return;  // A later region does it.
    const int64_t bytes = rectangle.strides[0].constant * rectangle.columns;
    Value* ahead = first.prefetched ? first.prefetched->minus(first.addresses[0]).emit(builder_)
                                    : builder_.getInt64(bytesToLaterTile(bytes));
    Value* next = builder_.CreatePtrAdd(row, ahead);
    for (int64_t offset = bytes - 1; offset >= 0; offset -= limits::cacheLine)
      prefetch(builder_, builder_.CreatePtrAdd(next, builder_.getInt64(offset)));
  }

  Vectorizer& vectorizer_;
  IRBuilder<>& builder_;
  Function& function_;
  SmallVector<CallInst*> calls_;
};

}  // namespace

TileCopy copyTile(Vectorizer& vectorizer, Function& region, const Plan& plan,
                  const VariantKey& key) {
  Function& function =
      *Function::Create(FunctionType::get(Type::getInt1Ty(region.getContext()),
                                          region.getFunctionType()->params(), false),
                        Function::InternalLinkage, region.getName() + ".tile", region.getParent());
  IRBuilder<> builder(BasicBlock::Create(region.getContext(), "tile", &function));
  bool gainsMuch = false;
  const auto isPromising = [&](const Staging& partial, unsigned traced) {
    if (traced == itemsThatShowRows)
      return any_of(findRows(partial),
                    [](const Rectangle& row) { return loads(row) && row.columns > 1; });
    if (traced > 1) return true;
    ShapeOptions options = shapeOptions(region, plan, plan.layout, key);
    options.mayGuess = true;
    const ShapeAnalysis shapes(region, options);
    gainsMuch = isIrregular(region, shapes, vectorizer.level());
    return gainsMuch || (options.isTiled && worksOnEachRow(region, shapes));
  };
  const std::optional<Staging> staging =
      traceStaging(region, key.groupCapacity, builder, isPromising);
  const std::vector<Rectangle> rectangles =
      staging ? findRectangles(*staging) : std::vector<Rectangle>();
  if (!isWorthwhile(rectangles, key.groupCapacity)) {
    function.eraseFromParent();
    return {};
  }
  CopyBuilder(vectorizer, builder).run(*staging, rectangles);
  return {&function, gainsMuch};
}

}  // namespace weft
