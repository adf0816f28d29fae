#include "runtime/reports/report_text.h"

#include <fmt/format.h>

namespace weft {
namespace {

std::string placeOf(const SourcePosition& position) {
  return fmt::format("{}:{}:{}", position.file, position.line, position.column);
}

std::string placeOf(const CallChain& chain) {
  if (chain.empty() || chain.front().file.empty()) return "(a place with no line information)";
  return placeOf(chain.front());
}

std::string excerptOf(const CallChain& chain) {
  if (chain.empty()) return "";
  std::string text;
  if (const SourcePosition& first = chain.front(); !first.lineText.empty()) {
    std::string indent = first.lineText.substr(0, std::max(first.column, 1U) - 1);
    std::ranges::replace_if(indent, [](char c) { return c != '\t'; }, ' ');
    text = fmt::format("{:5} | {}\n      | {}^\n", first.line, first.lineText, indent);
  }
  for (size_t i = 1; i < chain.size(); ++i)
    text += fmt::format("  in '{}', called at {}\n", chain[i - 1].function, placeOf(chain[i]));
  return text;
}

}  // namespace

std::string headlineOf(const Report& report) {
  return fmt::format("{}: {}: {}", report.call.empty() ? placeOf(report.chain) : report.call,
                     report.severity == Severity::error ? "error" : "warning", report.message);
}

std::string textOf(const Report& report) {
  std::string text = fmt::format("{} [{}]\n{}", headlineOf(report), infoOf(report.kind).name,
                                 excerptOf(report.chain));
  for (const std::string& line : report.details) text += fmt::format("  {}\n", line);
  for (const auto& [chain, message] : report.notes)
    text += fmt::format("{}: note: {}\n{}", placeOf(chain), message, excerptOf(chain));
  return text;
}

}  // namespace weft
