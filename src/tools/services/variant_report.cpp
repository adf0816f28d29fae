#include "tools/services/variant_report.h"

#include <fmt/format.h>

#include <filesystem>

#include "compiler/spirv/module.h"
#include "support/error.h"
#include "support/shown_text.h"
#include "tools/cli/file_contents.h"

namespace weft {
namespace {

std::string headingOf(const RecordedVariant& variant) {
  const std::string kernel =
      fmt::format("Kernel {} of program {}, on {}", withoutControls(variant.kernel),
                  variant.program->number, nameOf(variant.inUse().code.level));
  if (variant.launches.empty()) return kernel + ".\n";
  const ProfileRecord& longest = *std::ranges::max(variant.launches, {}, &ProfileRecord::duration);
  // The driver chooses no groups for a kernel that cannot see them.
  const bool hasGroups =
      variant.inUse().code.key.runsByGroup || longest.localSize != Size3{1, 1, 1};
  return fmt::format(
      "{}, for a global size of {}{}.\n", kernel, fmt::join(longest.globalSize, "x"),
      hasGroups ? fmt::format(" in groups of {}", fmt::join(longest.localSize, "x")) : "");
}

std::string addTimes(const RecordedVariant& variant, AnnotatedSource& source) {
  if (variant.sampleCount() == 0) return "It was not sampled, so there is no time by line.\n";
  for (const SampledCode& sampled : variant.codes)
    if (!sampled.samples.empty())
      addSamples(variant.choiceOf(sampled), sampled.code.digest, sampled.samples, source);
  if (source.samples == 0)
    return "There is no time by line: the code that ran cannot be generated again with lines.\n";
  return fmt::format("The time by line comes from {} of its {} samples.\n", source.samples,
                     variant.sampleCount());
}

// The profiled program chooses the names, and must not choose the folder.
std::string asFileName(std::string_view name) {
  constexpr size_t longest = 100;
  std::string result(name.substr(name.size() - std::min(name.size(), longest)));
  std::ranges::replace_if(
      result, [](unsigned char c) { return !std::isalnum(c) && c != '.' && c != '-'; }, '_');
  return result;
}

void dumpProgram(const std::filesystem::path& folder, const RecordedProgram& program) {
  for (size_t number = 1; const SourceUnit& unit : program.units) {
    std::string stem = (folder / fmt::format("program-{}", program.number)).string();
    if (program.units.size() > 1) stem += fmt::format("-unit-{}", number++);
    writeOutput(stem + (spirv::isModule(unit.text) ? ".spv" : ".cl"), unit.text);
    writeOutput(stem + ".options", unit.options + '\n');
    for (const auto* headers : {&unit.embeddedHeaders, &unit.includedFiles})
      for (const SourceFile& header : *headers)
        writeOutput(fmt::format("{}-include-{}", stem, asFileName(header.name)), header.text);
  }
}

}  // namespace

Explanation reportOn(const RecordedVariant& variant) try {
  require(variant.program->withLines != nullptr, CL_BUILD_PROGRAM_FAILURE,
          "its program does not build");
  Explanation report = explain(variant.choiceOf(variant.inUse()));
  report.summary = headingOf(variant) + report.summary + addTimes(variant, report.source);
  return report;
} catch (const Error& error) {
  return {fmt::format("{}It cannot be explained: {}.\n", headingOf(variant),
                      withoutControls(error.what()))};
}

void dumpVariants(const std::string& folder, std::span<const RecordedVariant> variants,
                  std::span<const Explanation> reports) {
  std::set<size_t> dumped;
  for (size_t i = 0; i < variants.size(); ++i) {
    const RecordedVariant& variant = variants[i];
    if (dumped.insert(variant.program->number).second) dumpProgram(folder, *variant.program);
    const std::string stem = fmt::format("{}/{}-{}", folder, i + 1, asFileName(variant.kernel));
    writeOutput(stem + ".txt", reports[i].text());
    if (!variant.program->withLines) continue;
    writeOutput(stem + ".ll", irOf(variant.choiceOf(variant.inUse())));
    writeOutput(stem + ".s", assemblyOf(variant.choiceOf(variant.inUse())));
  }
}

}  // namespace weft
