#include "runtime/reports/suppressions.h"

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "os/wildcards.h"
#include "support/error.h"
#include "support/settings.h"
#include "support/standard_streams.h"

namespace weft {
namespace {

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

// All the ways in which a rule may name where the fault is.
std::vector<std::string> placesOf(const Report& report) {
  std::vector<std::string> places = {report.call};
  const auto add = [&](const CallChain& chain) {
    for (const SourcePosition& position : chain) {
      const std::string name = std::filesystem::path(position.file).filename().string();
      for (const std::string& prefix : {std::string(), name + ":", position.file + ":"})
        places.push_back(prefix + std::to_string(position.line));
    }
  };
  add(report.chain);
  // Which side of a race is found first is a matter of chance.
  for (const Report::Note& note : report.notes) add(note.chain);
  return places;
}

Suppressions readSuppressions() try {
  const std::string& path = settings().reports.suppressions;
  return path.empty() ? Suppressions() : Suppressions(path);
} catch (const Error& error) {
  writeTo(StandardStream::errors,
          fmt::format("weft: WEFT_CHECK_SUPPRESS is ignored; {}\n", error.what()));
  return {};
}

}  // namespace

Suppressions::Suppressions(const std::string& path) {
  std::ifstream file{std::filesystem::path(path)};
  std::string line;
  for (unsigned number = 1; std::getline(file, line); ++number) {
    if (line.starts_with(byteOrderMark)) line.erase(0, byteOrderMark.size());
    std::istringstream words(line.substr(0, line.find('#')));
    Rule rule;
    if (!(words >> rule.kind)) continue;
    std::string surplus;
    words >> rule.kernel >> std::quoted(rule.place) >> surplus;
    require(surplus.empty(), CL_INVALID_VALUE,
            "{}:{}: '{}' follows the kind, the kernel and the place", path, number, surplus);
    const auto isNamed = [&](const ReportKindInfo& kind) {
      return matchesPattern(rule.kind, std::string(kind.name));
    };
    require(std::ranges::any_of(allReportKinds(), isNamed), CL_INVALID_VALUE,
            "{}:{}: '{}' is no kind of finding", path, number, rule.kind);
    rules_.push_back(std::move(rule));
  }
  require(file.eof(), CL_INVALID_VALUE, "cannot read {}", path);
}

bool Suppressions::cover(const Report& report) const {
  return std::ranges::any_of(rules_, [&](const Rule& rule) {
    return matchesPattern(rule.kind, std::string(infoOf(report.kind).name)) &&
           matchesPattern(rule.kernel, report.kernel) &&
           std::ranges::any_of(placesOf(report), [&](const std::string& place) {
             return matchesPattern(rule.place, place);
           });
  });
}

bool isSuppressed(const Report& report) {
  static const Suppressions& suppressions = *new Suppressions(readSuppressions());
  return suppressions.cover(report);
}

bool isKernelSelected(const std::string& name) {
  std::istringstream patterns(settings().reports.kernels);
  for (std::string pattern; std::getline(patterns, pattern, ',');)
    if (matchesPattern(pattern, name)) return true;
  return false;
}

}  // namespace weft
