// The summary of a kernel's loops and accesses, and what the cost model makes of it.
#include <gmock/gmock.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/analysis/alike_statements.h"
#include "compiler/analysis/code_summary.h"
#include "compiler/frontend/frontend.h"
#include "compiler/pipeline/stages.h"
#include "compiler/plan/estimate.h"
#include "compiler/plan/rank_plans.h"
#include "compiler/start_llvm.h"
#include "compiler/target/target_machine.h"

namespace weft {
namespace {

using testing::ElementsAre;

constexpr Stride zero;
constexpr Stride pitch = {Stride::Kind::pitch, 0, 1};
constexpr Stride irregular = {Stride::Kind::irregular};
constexpr Stride bytes(int64_t count) { return {.bytes = count}; }

constexpr CpuLevel level = isAArch64 ? CpuLevel::neon : CpuLevel::avx512;

struct Analysed {
  Compilation& job;
  KernelSummary summary;
  CodeSummary code;

  std::vector<Plan> plans() const { return propose(job, summary); }

  Terms cyclesOfItem(unsigned lanes) const {
    const Plan plan = {.layout = {1, lanes}, .fallbackLayout = {1, lanes}};
    Terms cycles;
    cycles.add(estimate(job.function(), code, plan, job.key, machineFor(level)).cycles,
               1.0F / lanes);
    return cycles;
  }
};

void withKernel(const std::string& body, llvm::function_ref<void(const Analysed&)> check) {
  const BuildResult built =
      buildSource({"kernel void k(global float* out, global const float* in, global const int* at,"
                   "              int n) {"
                   "  int x = get_global_id(0), y = get_global_id(1);" +
                   body + "}"});
  ASSERT_TRUE(built.binary) << built.log;
  withLlvm([&] {
    llvm::LLVMContext context;
    const auto machine = createTargetMachine(level);
    const auto module = openProgram(built.binary->code, context);
    Compilation job{*module, *machine, level, built.binary->code, 0, {.hasDistinctBuffers = true}};
    const KernelSummary summary = analyse(job);
    check({job, summary, summarize(job.function())});
  });
}

std::vector<AccessSummary> storesOf(const std::string& body) {
  std::vector<AccessSummary> stores;
  withKernel(body, [&](const Analysed& kernel) {
    for (const llvm::Instruction& instruction : instructions(kernel.job.function()))
      if (llvm::isa<llvm::StoreInst>(instruction))
        stores.push_back(kernel.code.accesses.at(&instruction));
  });
  return stores;
}

AccessSummary storeOf(const std::string& body) { return storesOf(body).at(0); }

LoopSummary loopOf(const std::string& body) {
  LoopSummary loop;
  withKernel(body, [&](const Analysed& kernel) {
    ASSERT_FALSE(kernel.code.loops.empty());
    for (const auto& [header, found] : kernel.code.loops)
      if (found.kind != LoopSummary::Trips::constant || kernel.code.loops.size() == 1) loop = found;
  });
  return loop;
}

TEST(AlikeStatements, LeaveOutLoadsThatAreNewerThanTheSummary) {
  withKernel("out[2 * x] = in[2 * x] * 3; out[2 * x + 1] = in[2 * x + 1] * 3;",
             [](const Analysed& kernel) {
               const llvm::BasicBlock& block = kernel.job.function().getEntryBlock();
               const size_t known = findAlikeStatements(block, kernel.code, 32).size();
               CodeSummary older = kernel.code;
               for (const llvm::Instruction& instruction : block)
                 if (llvm::isa<llvm::LoadInst>(instruction)) older.accesses.erase(&instruction);
               EXPECT_EQ(findAlikeStatements(block, older, 32).size(), known - 2);
             });
}

TEST(Strides, FollowEachId) {
  EXPECT_THAT(storeOf("out[y * 100 + x] = 1;").alongId, ElementsAre(bytes(4), bytes(400), zero));
  EXPECT_THAT(storeOf("out[x * n - 2 * y] = 1;").alongId, ElementsAre(pitch, bytes(-8), zero));
  EXPECT_THAT(storeOf("out[at[x] + y] = 1;").alongId, ElementsAre(irregular, bytes(4), zero));
}

TEST(Strides, LookThroughClampsAndRemainders) {
  EXPECT_EQ(storeOf("out[min(x, n)] = 1;").alongId[0], bytes(4));
  EXPECT_EQ(storeOf("out[(x + 1) % n] = 1;").alongId[0], bytes(4));
  EXPECT_EQ(storeOf("out[(uint)x % (uint)n] = 1;").alongId[0], bytes(4));
}

TEST(Strides, FollowEachLoopFromTheInnermost) {
  const AccessSummary store = storeOf(
      "for (int r = 0; r < n; r++) for (int c = n; c > 0; c--) out[x * 4096 + r * n + c] = c;");
  EXPECT_THAT(store.alongLoop, ElementsAre(bytes(-4), pitch));
  EXPECT_EQ(store.alongId[0], bytes(16384));
  EXPECT_THAT(storeOf("for (int i = 0; i < n; i++) out[at[i]] = i;").alongLoop,
              ElementsAre(irregular));
}

TEST(Strides, GiveNeighboursOneBase) {
  const auto stores = storesOf("out[x * n + 1] = 1; out[(x + 1) * n] = 2; out[x * n + 4] = 3;");
  ASSERT_EQ(stores.size(), 3);
  EXPECT_NE(stores[0].base, stores[1].base);
  EXPECT_EQ(stores[0].base, stores[2].base);
  EXPECT_EQ(stores[2].offset - stores[0].offset, 12);
}

TEST(Trips, AreConstantBoundedOrUnknown) {
  const LoopSummary constant = loopOf("for (int i = 0; i < 999; i++) out[at[i]] = i;");
  EXPECT_EQ(constant.kind, LoopSummary::Trips::constant);
  EXPECT_EQ(constant.trips, 999);

  const LoopSummary search =
      loopOf("for (int i = 0; i < 999; i++) { if (in[i] < x) break; out[x + i] = i; }");
  EXPECT_EQ(search.kind, LoopSummary::Trips::bounded);
  EXPECT_EQ(search.trips, 999);
  EXPECT_FALSE(search.isCounted);

  const LoopSummary unknown = loopOf("for (int i = x; i < n; i += 64) out[i] = i;");
  EXPECT_EQ(unknown.kind, LoopSummary::Trips::unknown);
  EXPECT_TRUE(unknown.isCounted);
}

TEST(Trips, EndWithinAPrivateArray) {
  const LoopSummary loop =
      loopOf("float own[6]; for (int i = 0; i < n; i++) own[i] = in[i] + 1; out[x] = own[at[x]];");
  EXPECT_EQ(loop.kind, LoopSummary::Trips::bounded);
  EXPECT_EQ(loop.trips, 6);
}

float cyclesOf(const std::string& body, unsigned lanes, Term term) {
  float cycles = 0;
  withKernel(body, [&](const Analysed& kernel) { cycles = kernel.cyclesOfItem(lanes)[term]; });
  return cycles;
}

TEST(CostModel, SeesRowsThatFallIntoOneSet) {
  const auto rows = [](const std::string& length) {
    return "float sum = 0; for (int i = 0; i < n; i++) sum += in[x * " + length +
           " + i]; out[x] = sum;";
  };
  // One way of the modelled cache, in floats.
  const std::string way = isAArch64 ? "4096" : "1024";
  EXPECT_GT(cyclesOf(rows(way), 64, Term::conflicts), cyclesOf(rows("n"), 64, Term::conflicts));
  EXPECT_GT(cyclesOf(rows("n"), 64, Term::conflicts), 0);
  EXPECT_EQ(cyclesOf(rows(way), 4, Term::conflicts), 0);
  EXPECT_EQ(cyclesOf(rows("1000"), 64, Term::conflicts), 0);
  EXPECT_GT(cyclesOf(rows("1000"), 64, Term::lostStreams), 0);
}

TEST(CostModel, SharesAJumpAmongTheLanes) {
  const std::string column =
      "float sum = 0; for (int i = 0; i < n; i++) sum += in[i * n + x]; out[x] = sum;";
  EXPECT_FLOAT_EQ(cyclesOf(column, 1, Term::aliasedJumps),
                  16 * cyclesOf(column, 16, Term::aliasedJumps));
}

TEST(CostModel, PacksWorkBehindManyTests) {
  withKernel(
      "for (int i = 0; i < n; i++) {"
      "  if (in[x] > i) continue; if (in[x + n] > i) continue; if (in[x + 2 * n] > i) continue;"
      "  if (in[x + 3 * n] > i) continue; if (in[x + 4 * n] > i) continue;"
      "  out[x] = exp(out[x]) + log(out[x]);"
      "}",
      [](const Analysed& kernel) { EXPECT_GT(kernel.plans().front().layout.lanes(), 2); });
}

TEST(Proposals, AreFewAndAllDifferent) {
  withKernel("for (int i = 0; i < n; i++) out[x * n + i] += in[i];", [](const Analysed& kernel) {
    const std::vector<Plan> plans = kernel.plans();
    EXPECT_GT(plans.size(), 2);
    EXPECT_LE(plans.size(), mostProposedPlans);
    for (const Plan& plan : plans) EXPECT_EQ(std::ranges::count(plans, plan), 1);
  });
}

TEST(Proposals, KeepAForcedWidth) {
  withKernel("out[x] = in[x];", [](const Analysed& kernel) {
    kernel.job.forcedPacket = {1, 8};
    const std::vector<Plan> plans = kernel.plans();
    ASSERT_EQ(plans.size(), 1);
    EXPECT_EQ(plans[0].layout.lanes(), 8);
  });
}

TEST(Proposals, PreferWhatDiffersAndLeaveOutTheHopeless) {
  const Plan choice = {.layout = {1, 16}};
  const Plan masked = {.layout = {1, 16}, .isSingleForm = true};
  const Plan wider = {.layout = {1, 32}};
  const Plan scalar;
  EXPECT_THAT(rankPlans(choice, {{choice, 10}, {masked, 10.2}, {wider, 11}, {scalar, 12}}),
              ElementsAre(choice, scalar, wider, masked));
  EXPECT_THAT(rankPlans(choice, {{choice, 10}, {scalar, 1000}}), ElementsAre(choice));
}

}  // namespace
}  // namespace weft
