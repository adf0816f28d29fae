#include "tools/offline/listing.h"

#include <filesystem>

#include "compiler/frontend/source_text.h"
#include "compiler/instrument/source_lines.h"
#include "support/error.h"
#include "support/shown_text.h"
#include "tools/cli/file_contents.h"

namespace weft {

using namespace llvm;

namespace {

// SPIR-V may name a file that is not on this machine, or one that never ends.
std::string textOf(const DIFile& file) try {
  if (const StringRef text = file.getSource().value_or(""); !text.empty()) return text.str();
  const std::string path = file.getFilename().str();
  std::error_code absent;
  return std::filesystem::is_regular_file(path, absent) ? decodeSource(readFile(path)) : "";
} catch (const Error&) {
  return "";
}

}  // namespace

const DILocation* placeOf(const Instruction& instruction) {
  const DILocation* place = instruction.getDebugLoc().get();
  return place && place->getLine() != 0 ? place : nullptr;
}

const DILocation* nearestPlaceOf(const Instruction& instruction) {
  if (const DILocation* place = placeOf(instruction)) return place;
  const bool isBranch = instruction.isTerminator() && instruction.getNumOperands() != 0;
  const auto* operand = dyn_cast_or_null<Instruction>(
      isBranch ? instruction.getOperand(0) : getLoadStorePointerOperand(&instruction));
  if (operand && placeOf(*operand)) return placeOf(*operand);
  if (isBranch)
    for (const Instruction& earlier : reverse(*instruction.getParent()))
      if (const DILocation* place = placeOf(earlier)) return place;
  return nullptr;
}

std::string onLine(const DILocation* place) {
  return place ? fmt::format(" on line {}", place->getLine()) : "";
}

// The units of a linked program all have one name, so a further text gets a number.
AnnotatedFile& Listing::fileFor(const DIFile& file) {
  const std::string text = textOf(file);
  std::map<unsigned, std::string> lines;
  for (const auto& [number, line] : linesOf(StringRef(text).rtrim(), file.getFilename()))
    lines[number] = withoutControls(line);
  const std::string name = withoutControls(file.getFilename());
  for (unsigned number = 1;; ++number) {
    const auto entry = source_.files
                           .try_emplace(number == 1 ? name : fmt::format("{} {}", name, number),
                                        AnnotatedFile{lines})
                           .first;
    if (entry->second.text == lines) return entry->second;
  }
}

AnnotatedLine& Listing::lineAt(const DILocation& place) {
  AnnotatedFile*& file = files_[place.getFile()];
  if (!file) file = &fileFor(*place.getFile());
  return file->lines[place.getLine()];
}

void Listing::setWidth(const Instruction& instruction, unsigned lanes) {
  if (const DILocation* place = placeOf(instruction)) {
    AnnotatedLine& line = lineAt(*place);
    line.lanes = std::max(line.lanes, lanes);
  }
}

void Listing::remark(const Instruction& instruction, std::string text) {
  if (const DILocation* place = nearestPlaceOf(instruction))
    lineAt(*place).remarks.emplace(place->getColumn(), std::move(text));
  else
    source_.unplacedRemarks.insert(std::move(text));
}

void Listing::addSamples(const DILocation* place, uint64_t count) {
  (place ? lineAt(*place).samples : source_.unplacedSamples) += count;
  source_.samples += count;
}

}  // namespace weft
