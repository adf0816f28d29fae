#include "tools/offline/listing.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include "compiler/frontend/source_text.h"
#include "support/error.h"
#include "tools/offline/file_contents.h"

namespace weft {

using namespace llvm;

namespace {

std::vector<std::string> linesOf(const std::string& path) {
  try {
    const std::string text = decodeSource(readFile(path));
    std::vector<std::string> lines;
    for (const StringRef line : split(text, '\n')) lines.emplace_back(line.rtrim());
    return lines;
  } catch (const Error&) {
    return {};  // SPIR-V may name a file that is not on this machine.
  }
}

// Tabs stay, so that what follows stands under the column however wide they are.
std::string indentTo(unsigned column, StringRef source) {
  std::string indent = source.take_front(std::max(column, 1U) - 1).str();
  std::ranges::replace_if(indent, [](char c) { return c != '\t'; }, ' ');
  return indent;
}

}  // namespace

const DILocation* placeOf(const Instruction& instruction) {
  const DILocation* place = instruction.getDebugLoc().get();
  return place && place->getLine() != 0 ? place : nullptr;
}

void Listing::setWidth(const Instruction& instruction, unsigned lanes) {
  if (const DILocation* place = placeOf(instruction)) {
    Line& line = files_[place->getFilename().str()][place->getLine()];
    line.lanes = std::max(line.lanes, lanes);
  }
}

void Listing::remark(const Instruction& instruction, std::string text) {
  const DILocation* place = placeOf(instruction);
  // An access that is moved out of a loop loses its line, but its address may have kept one.
  if (const auto* address = dyn_cast_or_null<Instruction>(getLoadStorePointerOperand(&instruction));
      address && !place)
    place = placeOf(*address);
  if (place)
    files_[place->getFilename().str()][place->getLine()].remarks.emplace(place->getColumn(),
                                                                         std::move(text));
  else
    unplaced_.insert(std::move(text));
}

std::string Listing::text() const {
  std::string text;
  for (const auto& [path, lines] : files_) {
    const std::vector<std::string> source = linesOf(path);
    text += fmt::format("\n line  lanes  {}\n", path);
    for (const auto& [number, line] : lines) {
      const std::string code = number <= source.size() ? source[number - 1] : "";
      text += fmt::format("{:5}  {:5}  {}\n", number, line.lanes, code);
      for (const auto& [column, remark] : line.remarks)
        text += fmt::format("{:14}{}^ {}\n", "", indentTo(column, code), remark);
    }
  }
  if (!unplaced_.empty()) text += "\nIn code with no line:\n";
  for (const std::string& remark : unplaced_) text += fmt::format("  {}\n", remark);
  return text;
}

}  // namespace weft
