#include "tools/services/profile_page.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include "support/shown_text.h"
#include "tools/services/profile_report.h"

namespace weft {
namespace {

constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 64rem; margin: 1.5rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem; overflow-wrap: anywhere }
h2 { font-size: 1.05rem; margin: 1.6rem 0 .4rem; border-bottom: 1px solid #8885; overflow-wrap: anywhere }
p { margin: .4rem 0; white-space: pre-line }
pre, table { font: 13px/1.4 ui-monospace, monospace }
pre, .source { overflow-x: auto }
table { border-collapse: collapse; width: 100% }
th, td { padding: 0 .5rem; text-align: right; white-space: pre; vertical-align: top }
th:last-child, td:last-child { text-align: left; width: 100% }
td:first-child { min-width: 5rem; background: linear-gradient(to right, #e8590c88 var(--share, 0%), transparent 0) }
.idle { opacity: .55 }
.remark { color: #2b7fd4 }
svg { width: 100%; font-size: 12px; fill: currentColor }
.key { display: inline-block; border-left: .9em solid; padding: 0 1em 0 .3em; line-height: 1 }
</style>
)";

// Everything that comes from the profiled program goes through here.
std::string escaped(std::string_view text) {
  std::string result;
  llvm::raw_string_ostream stream(result);
  llvm::printHTMLEscaped(llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text),
                         stream);
  return result;
}

class Timeline {
 public:
  explicit Timeline(std::span<const ProfileRecord> records) {
    for (const ProfileRecord& record : records) {
      if (!takesTime(record)) continue;
      tracks_[{record.process, record.thread}].push_back(&record);
      begin_ = std::min(begin_, record.begin);
      end_ = std::max(end_, record.begin + record.duration);
      if (record.activity == Activity::launch) hues_.try_emplace(record.kernel, hues_.size());
    }
  }

  std::string html() const {
    if (tracks_.empty()) return "";
    std::string text = fmt::format("<h2>Timeline</h2>\n<svg viewBox=\"0 0 {} {}\" role=\"img\">\n",
                                   labelWidth + barsWidth, rowHeight * (tracks_.size() + 1));
    for (int tick = 0; tick <= ticks; ++tick)
      text += fmt::format("<text x=\"{}\" y=\"14\" text-anchor=\"{}\">{:.1f} ms</text>\n",
                          labelWidth + barsWidth * tick / ticks, anchors[tick],
                          (end_ - begin_) / 1e6 * tick / ticks);
    for (int top = rowHeight; const auto& [thread, spans] : tracks_) {
      text += fmt::format("<text y=\"{}\">thread {}</text>\n{}", top + 14, thread.second,
                          barsOf(spans, top));
      top += rowHeight;
    }
    text += "</svg>\n<p>" + keyOf(buildColour, "build") + keyOf(transferColour, "transfer");
    for (const auto& [kernel, index] : hues_) text += keyOf(colourOf(index), printable(kernel));
    return text + "</p>\n";
  }

 private:
  static constexpr int labelWidth = 110;
  static constexpr int barsWidth = 900;
  static constexpr int rowHeight = 24;
  // Of the labels along the axis.
  static constexpr std::array anchors = {"start", "middle", "middle", "middle", "end"};
  static constexpr int ticks = anchors.size() - 1;
  static constexpr const char* buildColour = "#aaa";
  static constexpr const char* transferColour = "#555";

  struct Bar {
    double left = 0, right = 0;
    const ProfileRecord* first = nullptr;
    uint64_t count = 0;
    uint64_t nanoseconds = 0;
  };

  // Steps of the golden angle keep any number of hues apart.
  static std::string colourOf(size_t kernel) {
    return fmt::format("hsl({} 65% 52%)", (210 + 137 * kernel) % 360);
  }

  static std::string keyOf(std::string_view colour, std::string_view name) {
    return fmt::format(R"(<span class="key" style="border-color:{}">{}</span>)", colour,
                       escaped(name));
  }

  double xOf(uint64_t time) const {
    return labelWidth + 1.0 * barsWidth * (time - begin_) / std::max<uint64_t>(end_ - begin_, 1);
  }

  std::string htmlOf(const Bar& bar, int top) const {
    const ProfileRecord& record = *bar.first;
    std::string colour = record.activity == Activity::transfer ? transferColour : buildColour;
    if (record.activity == Activity::launch) colour = colourOf(hues_.at(record.kernel));
    return fmt::format(
        R"(<rect x="{:.2f}" y="{}" width="{:.2f}" height="{}" fill="{}"><title>{}: {} in {:.3f} ms</title></rect>)"
        "\n",
        bar.left, top, std::max(bar.right - bar.left, 0.4), rowHeight - 4, colour,
        escaped(printable(labelOf(record))), bar.count, bar.nanoseconds / 1e6);
  }

  // Spans too short to be told apart make one bar, in the colour that most of their time has. So
  // the page does not grow with the number of launches.
  std::string barsOf(std::span<const ProfileRecord* const> spans, int top) const {
    std::string text;
    for (auto next = spans.begin(); next != spans.end();) {
      const double left = xOf((*next)->begin);
      std::map<std::string, Bar> byLabel;
      double right = left;
      do {
        const ProfileRecord& span = **next++;
        Bar& bar = byLabel[labelOf(span)];
        bar = {left, 0, &span, bar.count + 1, bar.nanoseconds + span.duration};
        right = std::max(right, xOf(span.begin + span.duration));
      } while (next != spans.end() && xOf((*next)->begin + (*next)->duration) < left + 1);
      Bar longest = std::ranges::max_element(byLabel, {}, [](const auto& entry) {
                      return entry.second.nanoseconds;
                    })->second;
      longest.right = right;
      text += htmlOf(longest, top);
    }
    return text;
  }

  std::map<std::pair<int, int>, std::vector<const ProfileRecord*>> tracks_;
  std::map<std::string, size_t> hues_;
  uint64_t begin_ = UINT64_MAX;
  uint64_t end_ = 0;
};

std::string rowsOf(const AnnotatedFile& file, const AnnotatedSource& source) {
  constexpr unsigned context = 3;
  std::string text;
  unsigned shown = 0;
  const auto showIdleUpTo = [&](unsigned last) {
    while (shown < last)
      if (file.text.contains(++shown))
        text += fmt::format("<tr class=\"idle\"><td><td>{}<td><td>{}</tr>\n", shown,
                            escaped(file.textOf(shown)));
  };
  for (const auto& [number, line] : file.lines) {
    if (shown != 0) showIdleUpTo(std::min(shown + context, number - 1));
    shown = std::max(shown, number - std::min(number, context + 1));
    showIdleUpTo(number - 1);
    text += fmt::format(
        "<tr><td style=\"--share:{0}\">{1}<td>{2}<td>{3}<td>{4}",
        line.samples == 0 ? "0%" : source.shareOf(line.samples), source.shareOf(line.samples),
        number, line.lanes == 0 ? "" : std::to_string(line.lanes), escaped(file.textOf(number)));
    for (const auto& [column, remark] : line.remarks)
      text += fmt::format("<div class=\"remark\">{}^ {}</div>",
                          indentTo(file.textOf(number), column), escaped(remark));
    text += "</tr>\n";
    shown = number;
  }
  showIdleUpTo(shown + 1);
  return text;
}

std::string sectionOf(const Explanation& report) {
  const auto [heading, summary] = llvm::StringRef(report.summary).split('\n');
  std::string text =
      fmt::format("<h2>{}</h2>\n<p>{}</p>\n", escaped(heading), escaped(summary.rtrim()));
  const AnnotatedSource& source = report.source;
  for (const auto& [path, file] : source.files)
    text += fmt::format(
        "<div "
        "class=\"source\"><table>\n<tr><th>time<th>line<th>lanes<th>{}</tr>\n{}</table></div>\n",
        escaped(path), rowsOf(file, source));
  if (source.unplacedSamples != 0)
    text +=
        fmt::format("<p>Code with no line takes {}.</p>\n", source.shareOf(source.unplacedSamples));
  for (const std::string& remark : source.unplacedRemarks)
    text += fmt::format("<p>In code with no line: {}</p>\n", escaped(remark));
  return text;
}

}  // namespace

std::string pageOf(std::string_view title, std::string_view tables,
                   std::span<const ProfileRecord> records, std::span<const Explanation> reports) {
  std::string page =
      fmt::format("{0}<title>Profile of {1}</title>\n<h1>Profile of {1}</h1>\n<pre>{2}</pre>\n{3}",
                  head, escaped(withoutControls(title)), escaped(tables), Timeline(records).html());
  for (const Explanation& report : reports) page += sectionOf(report);
  return page + "</html>\n";
}

}  // namespace weft
