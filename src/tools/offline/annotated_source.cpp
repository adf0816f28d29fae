#include "tools/offline/annotated_source.h"

#include <fmt/format.h>

#include "support/shown_text.h"

namespace weft {

std::string_view AnnotatedFile::textOf(unsigned number) const {
  const auto found = text.find(number);
  return found == text.end() ? std::string_view() : found->second;
}

std::string AnnotatedSource::shareOf(uint64_t count) const {
  return count == 0 ? "" : fmt::format("{:.1f}%", 100.0 * count / samples);
}

std::string AnnotatedSource::text() const {
  const auto time = [&](std::string_view cell) {
    return samples == 0 ? "" : fmt::format("{:>6} ", cell);
  };
  std::string text;
  for (const auto& [path, file] : files) {
    text += fmt::format("\n{} line  lanes  {}\n", time("time"), path);
    for (const auto& [number, line] : file.lines) {
      text += fmt::format("{}{:5}  {:>5}  {}\n", time(shareOf(line.samples)), number,
                          line.lanes == 0 ? "" : std::to_string(line.lanes), file.textOf(number));
      for (const auto& [column, remark] : line.remarks)
        text += fmt::format("{}{:14}{}^ {}\n", time(""), "", indentTo(file.textOf(number), column),
                            remark);
    }
  }
  if (unplacedSamples != 0)
    text += fmt::format("{}{:14}(code with no line)\n", time(shareOf(unplacedSamples)), "");
  if (!unplacedRemarks.empty()) text += "\nIn code with no line:\n";
  for (const std::string& remark : unplacedRemarks) text += fmt::format("  {}\n", remark);
  return text;
}

}  // namespace weft
