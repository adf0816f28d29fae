#include "runtime/reports/report_text.h"

#include <fmt/format.h>

#include "support/shown_text.h"

namespace weft {
namespace {

std::string placeOf(const SourcePosition& position) {
  return fmt::format("{}:{}:{}", position.file, position.line, position.column);
}

std::string placeOf(const CallChain& chain) {
  if (chain.empty() || chain.front().file.empty()) return "(a place with no line information)";
  return placeOf(chain.front());
}

void addExcerpt(std::vector<std::string>& lines, const CallChain& chain) {
  if (chain.empty()) return;
  if (const SourcePosition& first = chain.front(); !first.lineText.empty()) {
    lines.push_back(fmt::format("{:5} | {}", first.line, first.lineText));
    lines.push_back(fmt::format("      | {}^", indentTo(first.lineText, first.column)));
  }
  for (size_t i = 1; i < chain.size(); ++i)
    lines.push_back(
        fmt::format("  in '{}', called at {}", chain[i - 1].function, placeOf(chain[i])));
}

}  // namespace

std::string headlineOf(const Report& report) {
  return withoutControls(
      fmt::format("{}: {}: {}", report.call.empty() ? placeOf(report.chain) : report.call,
                  report.severity == Severity::error ? "error" : "warning", report.message));
}

std::string textOf(const Report& report) {
  std::vector lines = {fmt::format("{} [{}]", headlineOf(report), infoOf(report.kind).name)};
  addExcerpt(lines, report.chain);
  for (const std::string& line : report.details) lines.push_back("  " + line);
  for (const auto& [chain, message] : report.notes) {
    lines.push_back(fmt::format("{}: note: {}", placeOf(chain), message));
    addExcerpt(lines, chain);
  }
  std::string text;
  for (const std::string& line : lines) text += withoutControls(line) + "\n";
  return text;
}

}  // namespace weft
