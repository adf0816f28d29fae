#include "tools/services/sarif.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <filesystem>
#include <map>

#include "compiler/instrument/source_copies.h"
#include "support/shown_text.h"
#include "support/system.h"

namespace weft {
namespace {

using llvm::json::Array;
using llvm::json::Object;

std::string inUtf8(std::string_view text) {
  return llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
}

Object textOf(std::string_view text) { return Object{{"text", inUtf8(text)}}; }

// In a message, brackets would make a link and braces a placeholder.
Object messageOf(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '[' || c == ']' || c == '\\') escaped += '\\';
    if (c == '{' || c == '}') escaped += c;
    escaped += c;
  }
  return textOf(escaped);
}

// A file below the current folder gets a relative one, as services want for a repository's files.
std::string uriOf(const std::filesystem::path& file) {
  std::string path = file.lexically_normal().generic_string();
  const std::string here = (std::filesystem::current_path() / "").generic_string();
  if (path.starts_with(here)) path.erase(0, here.size());
  std::string uri = path.starts_with('/') ? "file://" : "";
  // A drive's colon stays as it is.
  if (isWindows && file.is_absolute() && path.find(":/") == 1) {
    uri = "file:///" + path.substr(0, 2);
    path.erase(0, 2);
  }
  for (const char c : path)
    uri += llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c)
               ? std::string(1, c)
               : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  return uri;
}

// The program may have run in another folder, but a #line names a file as the repository does.
std::filesystem::path pathOf(const std::string& file, const std::filesystem::path& folder) {
  std::error_code absent;
  const bool isOnlyThere = !std::filesystem::exists(file, absent) && exists(folder / file, absent);
  return isOnlyThere ? folder / file : std::filesystem::path(file);
}

// The compiler counts bytes.
size_t columnOf(const SourcePosition& position) {
  if (position.lineText.size() < position.column) return position.column;
  return indentTo(position.lineText, position.column).size() + 1;
}

class SarifWriter {
 public:
  Object resultOf(const CheckRecord& finding);
  Array artifacts() const;

 private:
  Object locationOf(const SourcePosition& position, const std::string& folder);

  std::map<std::string, std::string> savedSources_;  // By URI.
};

Object SarifWriter::locationOf(const SourcePosition& position, const std::string& folder) {
  if (position.file.empty() || position.line == 0) return {};
  const bool isSaved = !position.fileText.empty();
  const std::string uri = uriOf(isSaved ? sourceCopyOf(position.file, position.fileText).path()
                                        : pathOf(position.file, folder).string());
  if (isSaved) savedSources_[uri] = position.fileText;
  Object region{{"startLine", position.line}};
  if (position.column > 0) region["startColumn"] = columnOf(position);
  Object place{{"artifactLocation", Object{{"uri", uri}}}, {"region", std::move(region)}};
  if (!position.lineText.empty())
    place["contextRegion"] =
        Object{{"startLine", position.line}, {"snippet", textOf(position.lineText)}};
  return Object{{"physicalLocation", std::move(place)}};
}

Object SarifWriter::resultOf(const CheckRecord& finding) {
  const Report& report = *finding.report;
  std::string text = report.call.empty() ? report.message : report.call + ": " + report.message;
  for (const std::string& line : report.details) text += "\n" + line;
  Object location =
      report.chain.empty() ? Object() : locationOf(report.chain.front(), finding.folder);
  location["logicalLocations"] = Array{Object{
      {"name", inUtf8(report.call.empty() ? report.kernel : report.call)}, {"kind", "function"}}};
  Object result{{"ruleId", inUtf8(infoOf(report.kind).name)},
                {"level", report.severity == Severity::error ? "error" : "warning"},
                {"message", messageOf(text)},
                {"locations", Array{std::move(location)}}};

  Array frames;
  for (const SourcePosition& position : report.chain)
    frames.push_back(Object{{"location", locationOf(position, finding.folder)}});
  if (frames.size() > 1) result["stacks"] = Array{Object{{"frames", std::move(frames)}}};
  Array related;
  for (const Report::Note& note : report.notes) {
    Object other = note.chain.empty() ? Object() : locationOf(note.chain.front(), finding.folder);
    other["id"] = related.size();
    other["message"] = messageOf(note.message);
    related.push_back(std::move(other));
  }
  if (!related.empty()) result["relatedLocations"] = std::move(related);
  result["suppressions"] = finding.isSuppressed ? Array{Object{{"kind", "external"}}} : Array();
  return result;
}

Array SarifWriter::artifacts() const {
  Array all;
  for (const auto& [uri, text] : savedSources_)
    all.push_back(Object{{"location", Object{{"uri", uri}}}, {"contents", textOf(text)}});
  return all;
}

Object tool() {
  Array rules;
  for (const ReportKindInfo& kind : allReportKinds())
    rules.push_back(Object{{"id", inUtf8(kind.name)}, {"shortDescription", textOf(kind.summary)}});
  return Object{
      {"driver",
       Object{{"name", "weft check"}, {"version", WEFT_VERSION}, {"rules", std::move(rules)}}}};
}

}  // namespace

std::string sarifOf(std::span<const CheckRecord> findings, bool hasCheckedAnything) {
  SarifWriter writer;
  Array results;
  for (const CheckRecord& finding : findings) results.push_back(writer.resultOf(finding));
  Object run{{"tool", tool()},
             {"invocations", Array{Object{{"executionSuccessful", hasCheckedAnything}}}},
             {"columnKind", "unicodeCodePoints"},
             {"artifacts", writer.artifacts()},
             {"results", std::move(results)}};
  const llvm::json::Value log = Object{{"version", "2.1.0"}, {"runs", Array{std::move(run)}}};
  return llvm::formatv("{0:2}\n", log);
}

}  // namespace weft
