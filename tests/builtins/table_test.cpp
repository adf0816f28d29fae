// The compiler's tables of built-ins and primitives agree with the library's code.
#include <gmock/gmock.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>

#include <map>
#include <set>

#include "compiler/builtins/link_builtins.h"
#include "compiler/ir/builtin_table.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/reachability.h"
#include "compiler/variants/driver_functions.h"
#include "embedded/weft_builtins.h"
#include "support/error.h"

namespace weft {
namespace {

using namespace llvm;

class Library {
 public:
  Library() {
    // The files come in pairs: bitcode, then its names.
    for (size_t i = 0; i < builtinFiles().size(); i += 2) {
      files_.push_back(cantFail(parseBitcodeFile({builtinFiles()[i].contents, ""}, context_)));
      for (Function& function : *files_.back()) {
        if (function.isIntrinsic() || function.hasLocalLinkage()) continue;
        (function.isDeclaration() ? declared : defined)[function.getName()] = &function;
      }
    }
  }

  // The traits that the code of `function` shows, with all that it calls.
  unsigned traitsOf(const Function& function) {
    if (const auto known = traits_.find(&function); known != traits_.end()) return known->second;
    unsigned traits = 0;
    if (function.isDeclaration()) {
      const auto definition = defined.find(function.getName());
      if (definition != defined.end()) return traitsOf(*definition->second);
      traits = builtinOf(function).traits;
      if (isPrimitive(function, Primitive::anyBarrier)) traits |= Builtin::holdsBarrier;
      if (isPrimitive(function, Primitive::anySubGroup)) traits |= Builtin::seesSubGroups;
      if (isPrimitive(function, Primitive::pipe)) traits |= Builtin::synchronizes;
      if (isPrimitive(function, Primitive::deviceQueue)) traits |= Builtin::enqueues;
    }
    for (const Instruction& instruction : instructions(function)) {
      if (instruction.isAtomic()) traits |= Builtin::synchronizes;
      if (const auto* call = dyn_cast<CallInst>(&instruction))
        if (const Function* callee = call->getCalledFunction()) traits |= traitsOf(*callee);
    }
    return traits_[&function] = traits;
  }

  std::map<StringRef, const Function*> declared;
  std::map<StringRef, const Function*> defined;

 private:
  LLVMContext context_;
  std::vector<std::unique_ptr<Module>> files_;
  std::map<const Function*, unsigned> traits_;
};

Library& library() {
  static Library once;
  return once;
}

TEST(Tables, KnowWhateverTheLibraryLeavesUndefined) {
  const std::map<std::string, void*> driver = driverFunctions();
  for (const auto& [name, function] : library().declared) {
    SCOPED_TRACE(name.str());
    EXPECT_TRUE(canProvideBuiltin(name));
    if (isPrimitive(*function, Primitive::anyHost)) {
      EXPECT_TRUE(driver.contains(name.str()));
    }
    if (isPrimitive(*function, Primitive::anyGroupFold | Primitive::anySubGroupFold)) {
      EXPECT_NO_THROW(foldOperatorOf(*function));
    }
  }
}

TEST(Tables, TakeNoFunctionOfTheLibraryForTheCompilers) {
  for (const auto& [name, function] : library().defined) {
    EXPECT_EQ(primitiveOf(*function), Primitive::none) << name.str();
    EXPECT_FALSE(namesWorkItemFunction(name)) << name.str();
  }
}

TEST(Tables, GiveEachBuiltinTheTraitsOfItsCode) {
  std::set<std::string> wrong;
  for (const auto& [mangled, function] : library().defined) {
    const StringRef name = sourceName(*function);
    const Builtin& row = builtinNamed(name);
    // Only the compiler's own lowering of images calls these.
    if (name.starts_with("__weft_image_")) continue;
    unsigned covered = row.traits;
    // Either makes a kernel run by group. A barrier also counts as a way to hear of others.
    if (row.has(Builtin::seesSubGroups)) covered |= Builtin::seesGroups | Builtin::synchronizes;
    if (row.has(Builtin::holdsBarrier)) covered |= Builtin::seesGroups | Builtin::synchronizes;
    if (const unsigned lacking = library().traitsOf(*function) & ~covered)
      wrong.insert(fmt::format("{} lacks {:#x}", name.str(), lacking));
  }
  EXPECT_THAT(wrong, testing::IsEmpty());
}

TEST(Tables, HaveNoRowThatNothingMatches) {
  std::set<const Builtin*> matched;
  for (const auto& [name, function] : library().defined)
    matched.insert(&builtinNamed(sourceName(*function)));
  for (const Builtin& row : builtinTable()) {
    const bool isLowered = row.kind != BuiltinKind::library || row.has(Builtin::prints);
    EXPECT_TRUE(isLowered || matched.contains(&row)) << row.name.str();
    EXPECT_EQ(&builtinNamed(row.name), &row) << row.name.str() << " is hidden by an earlier row";
  }
}

TEST(Tables, RefuseUnknownNames) {
  for (const char* name : {"__weft_sub_group_rotate.int", "__weft_barrier_and_vote.int.add",
                           "__weft_barriers", "__weft_", "_Z18get_sub_group_rankv",
                           "_Z13get_global_idv", "_Z12get_work_dimj", "get_global_id"})
    EXPECT_FALSE(canProvideBuiltin(name)) << name;

  LLVMContext context;
  Module module("", context);
  const Function* fold =
      Function::Create(FunctionType::get(Type::getVoidTy(context), false),
                       Function::ExternalLinkage, "__weft_sub_group_reduce.int.nand", module);
  EXPECT_THAT([&] { foldOperatorOf(*fold); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("names no known operator")));
}

}  // namespace
}  // namespace weft
