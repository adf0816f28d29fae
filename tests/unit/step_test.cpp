// A step that breaks its contract is caught, and named.
#include "compiler/pipeline/step.h"

#include <gmock/gmock.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/SourceMgr.h>

#include "support/error.h"

namespace weft {
namespace {

using namespace property;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Steps : public testing::Test {
 protected:
  std::unique_ptr<llvm::Module> parse(const std::string& body, const std::string& rest = "") {
    llvm::SMDiagnostic problem;
    auto module = llvm::parseAssemblyString(
        "define void @f(i1 %c, i32 %n, ptr %p) {\nentry:\n" + body + "\n}\n" + rest, problem,
        context);
    require(module != nullptr, CL_INVALID_VALUE, "{}", problem.getMessage().str());
    return module;
  }

  llvm::Instruction& firstInstruction() { return module->getFunction("f")->front().front(); }
  void addAlloca() {
    llvm::IRBuilder<>(&firstInstruction()).CreateAlloca(llvm::Type::getInt8Ty(context));
  }

  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module = parse("ret void");
  StepRunner step{*module, true};
};

TEST_F(Steps, DoNotRunWithoutWhatTheyNeed) {
  addAlloca();
  EXPECT_THAT(([&] { step({.name = "widen", .needs = noAlloca}, [] { ADD_FAILURE(); }); }),
              ThrowsMessage<Error>(HasSubstr("step 'widen' needs no alloca")));
}

TEST_F(Steps, MustLeaveWhatTheyPromise) {
  const Step place = {.name = "place", .leaves = normalized | noAlloca};
  step(place, [] {});
  EXPECT_THAT([&] { step(place, [&] { addAlloca(); }); },
              ThrowsMessage<Error>(HasSubstr("step 'place' should have left no alloca")));
}

TEST_F(Steps, MustLeaveValidCode) {
  EXPECT_THAT([&] { step({"cut"}, [&] { firstInstruction().eraseFromParent(); }); },
              ThrowsMessage<Error>(HasSubstr("the IR is broken after step 'cut'")));
}

TEST_F(Steps, AreNotCheckedUnlessThatIsAsked) {
  step.verifies = false;
  EXPECT_NO_THROW(step({.name = "place", .leaves = noAlloca}, [&] { addAlloca(); }));
}

TEST_F(Steps, DoNothingWhereTheyDoNotApply) {
  step({.name = "idle", .needs = isolatedKernel, .applies = false}, [] { ADD_FAILURE(); });
}

TEST_F(Steps, SeeEachWayInWhichControlFlowIsNotNormalised) {
  for (const char* body : {
           "switch i32 %n, label %a []  a: ret void",
           "br i1 %c, label %a, label %b  a: ret void  b: ret void",
           "unreachable",
           // A cycle with two entries.
           "br i1 %c, label %a, label %b  a: br label %b  b: br i1 %c, label %a, label %z "
           "z: ret void",
           // A loop with no preheader.
           "br i1 %c, label %a, label %z  a: br i1 %c, label %a, label %z  z: ret void",
           // A value that leaves its loop by no phi.
           "br label %a  a: %x = load i8, ptr %p  br i1 %c, label %a, label %z "
           "z: store i8 %x, ptr %p  ret void",
       })
    EXPECT_STREQ(firstMissing(normalized, *parse(body)), "normalised control flow") << body;
}

TEST_F(Steps, SeeCallsThatShouldBeGone) {
  const std::pair<Properties, std::string> cases[] = {
      {builtinsLinked, "_Z3sinf"},          {noBarrier, "__weft_barrier"},
      {barriersInKernel, "__weft_barrier"}, {noGroupFold, "__weft_barrier_and_reduce.int.add"},
      {noSpaceTest, "__weft_is_local"},     {primitivesLowered, "__weft_each_rsqrt"}};
  for (const auto& [wanted, name] : cases) {
    const std::string declaration = "declare void @" + name + "()";
    EXPECT_NE(firstMissing(wanted, *parse("call void @" + name + "() ret void", declaration)),
              nullptr)
        << name;
    EXPECT_EQ(firstMissing(wanted, *parse("ret void", declaration)), nullptr) << name;
  }
}

}  // namespace
}  // namespace weft
