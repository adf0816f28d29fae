// The first module costs several milliseconds more than later ones: LLVM fills its tables, and its
// pages are mapped. So a stand-in goes first, and leaves its backend for the kernel to borrow.
#include "compiler/target/warm_up.h"

#include <llvm/IR/IRBuilder.h>

#include <atomic>

#include "compiler/optimize/standard_passes.h"
#include "compiler/start_llvm.h"
#include "compiler/target/backend.h"
#include "compiler/target/loaded_object.h"
#include "compiler/target/target_machine.h"
#include "os/cpu_topology.h"
#include "os/memory.h"
#include "os/signal_block.h"

namespace weft {

using namespace llvm;

namespace {

// for (i = 0; i + 1 < count; ++i) vectors[i] *= vectors[i];
void addVectorLoop(Module& module) {
  LLVMContext& context = module.getContext();
  IRBuilder<> builder(context);
  Function* function = Function::Create(
      FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getInt64Ty()}, false),
      Function::ExternalLinkage, "square", module);
  const auto addBlock = [&] { return BasicBlock::Create(context, "", function); };
  BasicBlock* entry = addBlock();
  BasicBlock* loop = addBlock();
  BasicBlock* exit = addBlock();
  builder.SetInsertPoint(entry);
  builder.CreateBr(loop);

  builder.SetInsertPoint(loop);
  Type* vector = FixedVectorType::get(builder.getFloatTy(), 8);
  PHINode* index = builder.CreatePHI(builder.getInt64Ty(), 2);
  Value* address = builder.CreateGEP(vector, function->getArg(0), index);
  Value* value = builder.CreateLoad(vector, address);
  builder.CreateStore(builder.CreateFMul(value, value), address);
  Value* next = builder.CreateAdd(index, builder.getInt64(1));
  index->addIncoming(builder.getInt64(0), entry);
  index->addIncoming(next, loop);
  builder.CreateCondBr(builder.CreateICmpULT(next, function->getArg(1)), loop, exit);

  builder.SetInsertPoint(exit);
  builder.CreateRetVoid();
}

void compileStandIn() {
  const Backend::Loan backend = Backend::borrow();
  LLVMContext context;
  Module module("stand-in", context);
  retarget(module, backend->machine());
  addVectorLoop(module);
  simplify(module, backend->machine());
  const LoadedObject loaded(backend->generateCode(module).object, {});
}

}  // namespace

std::jthread warmUpBackend() {
  static std::atomic_flag hasStarted;
  // A second compiler, with its stack and its heap, might take the room that the first needs.
  if (hasStarted.test_and_set() || cpuTopology().concurrency == 1 || isAddressSpaceLimited())
    return {};
  const ScopedSignalBlock block;
  try {
    return std::jthread([] {
      try {
        withLlvm(compileStandIn);
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the kernel will report it.
      }
    });
  } catch (const std::system_error&) {
    return {};
  }
}

}  // namespace weft
