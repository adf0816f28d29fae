// weft-opt: runs steps of the kernel compiler on a file, and prints the IR or the assembly.
#include <llvm/ADT/StringExtras.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>

#include <ctime>

#include "compiler/frontend/frontend.h"
#include "compiler/target/target_machine.h"
#include "support/error.h"
#include "tools/offline/program_file.h"
#include "tools/offline/steps.h"
#include "tools/offline/supposed_launch.h"

namespace weft {
namespace {

namespace cl = llvm::cl;

cl::OptionCategory category("weft-opt");
const cl::cat own(category);
cl::opt<std::string> input(cl::Positional, cl::Required,
                           cl::desc("<kernel.cl | module.spv | module.ll>"), own);
cl::list<std::string> passes("passes", cl::CommaSeparated, cl::desc("Run only these steps"), own);
cl::opt<std::string> until("until", cl::desc("Stop after this step"), own);
cl::opt<std::string> kernelWanted("kernel", cl::desc("The kernel's name (default: the first)"),
                                  own);
cl::opt<std::string> buildOptions("options", cl::desc("OpenCL build options"), own);
cl::opt<std::string> cpu("cpu", cl::init(isAArch64 ? "neon" : "avx2"),
                         cl::desc(isAArch64 ? "neon" : "sse4.2, avx2 (default) or avx512"), own);
cl::opt<std::string> width("width", cl::desc("As WEFT_WIDTH (default: the model's)"), own);
cl::list<size_t> globalSize("global", cl::CommaSeparated, cl::desc("The global size"), own);
cl::list<size_t> localSize("local", cl::CommaSeparated, cl::desc("The local size"), own);
cl::list<unsigned> imageWords("image-words", cl::CommaSeparated, cl::desc("Formats and samplers"),
                              own);
cl::opt<bool> largeBuffers("large-buffers", cl::desc("Assume nothing of buffers' sizes or overlap"),
                           own);
cl::opt<uint64_t> streamableBuffers("streamable-buffers",
                                    cl::desc("A bit for each argument beyond the caches"), own);
cl::opt<bool> outgrowsCaches("outgrows-caches", cl::desc("The buffers do not fit in the caches"),
                             own);
cl::list<unsigned> arguments("arguments", cl::CommaSeparated,
                             cl::desc("The values of the first arguments, or 0 where unknown"),
                             own);
cl::opt<bool> assembly("asm", cl::desc("Print assembly"), own);
cl::opt<bool> plans("plans", cl::desc("Print the plans that are judged and proposed to stderr"),
                    own);
cl::opt<bool> terms("terms", cl::desc("Print the terms of every plan's estimate to stderr"), own);
cl::opt<bool> times("times", cl::desc("Print each step's processor time to stderr"), own);

PortableProgram buildProgram() {
  const BuildResult result = buildSource(readUnit(input, buildOptions));
  require(result.binary != nullptr, CL_BUILD_PROGRAM_FAILURE, "{}", result.log);
  return result.binary->code;
}

Size3 sizeOf(const cl::list<size_t>& given, size_t otherwise) {
  require(given.size() <= 3 && !llvm::is_contained(given, 0), CL_INVALID_VALUE,
          "--{} takes up to three positive numbers", given.ArgStr.str());
  Size3 size = {otherwise, 1, 1};
  llvm::copy(given, size.begin());
  return size;
}

VariantKey keyOf(const KernelInfo& kernel) {
  SupposedLaunch launch{sizeOf(globalSize, SupposedLaunch::usualGlobalSize[0]),
                        sizeOf(localSize, 256),
                        imageWords,
                        streamableBuffers,
                        largeBuffers,
                        outgrowsCaches};
  for (const auto [index, value] : llvm::enumerate(arguments))
    if (index < kernel.arguments.size() && SmallArgument::admits(value))
      launch.smallArguments.push_back({static_cast<uint32_t>(index), value});
  return keyFor(kernel, launch);
}

void timed(const char* name, llvm::function_ref<void()> work) {
  const std::clock_t start = std::clock();
  work();
  if (times)
    fmt::print(stderr, "{:28}{:8.2f} ms\n", name,
               1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}

// Runs the steps that --passes and --until choose.
Plan runChosenSteps(Compilation& job) {
  std::vector<std::string> names;
  job.step.verifies = true;
  job.step.wrapper = [](const Step& step, StepRunner::Work work) { timed(step.name, work); };
  job.step.isWanted = [&](const Step& step) {
    const bool isPast = llvm::is_contained(names, until);
    names.emplace_back(step.name);
    return !isPast && (passes.empty() || llvm::is_contained(passes, step.name));
  };
  Plan plan;
  try {
    plan = runStages(job).plan;
  } catch (const Error&) {
    llvm::outs() << job.module;
    throw;
  }
  job.step.isWanted = nullptr;
  const auto requireStep = [&](const std::string& name) {
    require(llvm::is_contained(names, name), CL_INVALID_VALUE,
            "there is no step '{}'; the steps are {}", name, llvm::join(names, " "));
  };
  llvm::for_each(passes, requireStep);
  if (!until.empty()) requireStep(until);
  return plan;
}

void printScore(const JudgedPlan& judged) {
  fmt::print(stderr, "{:56}{:10.2f} cycles, score {:.2f}\n", describe(judged.plan), judged.cycles,
             judged.score);
}

// As a line of JSON, for bench/fit-model.
void printTerms(const JudgedPlan& judged) {
  std::string text;
  for (auto [name, cycles] : llvm::zip(termNames, judged.terms.values))
    text += fmt::format(R"({}"{}": {})", text.empty() ? "" : ", ", name, cycles);
  fmt::print(stderr, R"({{"plan": "{}", "cycles": {}, "score": {}, "terms": {{{}}}}}{})",
             describe(judged.plan), judged.cycles, judged.score, text, '\n');
}

void printProposal(const Plan& plan) { fmt::print(stderr, "proposed: {}\n", describe(plan)); }

void run() {
  const std::optional<CpuLevel> level = cpuLevelNamed(cpu);
  require(level.has_value(), CL_INVALID_VALUE, "'{}' is no level of --cpu", cpu.getValue());
  const std::optional<PacketSize> packet = width.empty() ? PacketSize() : packetSizeIn(width);
  require(packet.has_value(), CL_INVALID_VALUE,
          "--width takes up to 128 work-items, such as 16 or 4x16");
  llvm::LLVMContext context;
  PortableProgram program;
  std::unique_ptr<llvm::Module> module;
  if (input.ends_with(".ll")) {
    llvm::SMDiagnostic problem;
    module = llvm::parseIRFile(input, problem, context);
    require(module != nullptr, CL_INVALID_VALUE, "line {}: {}", problem.getLineNo(),
            problem.getMessage().str());
    program.kernels.push_back({.seesGroups = !localSize.empty()});
  } else {
    timed("front end", [&] { program = buildProgram(); });
    module = openProgram(program, context);
  }

  const size_t kernel = findKernel(program, kernelWanted);
  const std::unique_ptr<llvm::TargetMachine> machine = createTargetMachine(*level);
  Compilation job{*module, *machine, *level, program, kernel, keyOf(program.kernels[kernel]),
                  *packet};
  if (plans) job.planNotice = {printScore, printProposal};
  if (terms) job.planNotice = {printTerms, printProposal, true};
  const Plan plan = runChosenSteps(job);
  if (assembly) {
    timed("backend", [&] { printAssembly(job, plan, llvm::outs()); });
  } else {
    printIr(job, plan, llvm::outs());
  }
}

}  // namespace
}  // namespace weft

int main(int argc, char** argv) {
  llvm::cl::HideUnrelatedOptions(weft::category);
  llvm::cl::ParseCommandLineOptions(argc, argv, "Runs steps of Weft's kernel compiler\n");
  try {
    weft::run();
    return 0;
  } catch (const std::exception& error) {
    llvm::errs() << "weft-opt: " << error.what() << '\n';
    return 1;
  }
}
