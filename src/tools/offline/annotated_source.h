// Source lines, each with its width, its share of the time and remarks that point into it.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace weft {

struct AnnotatedLine {
  unsigned lanes = 0;                                  // Zero if that is not known.
  std::set<std::pair<unsigned, std::string>> remarks;  // Each with its column.
  uint64_t samples = 0;
};

struct AnnotatedFile {
  // Empty if the text is not at hand.
  std::string_view textOf(unsigned number) const;

  std::map<unsigned, std::string> text;     // By line number, which #line may set.
  std::map<unsigned, AnnotatedLine> lines;  // Those that have code.
};

struct AnnotatedSource {
  // Such as "12.5%", and empty for none.
  std::string shareOf(uint64_t count) const;
  // For a terminal.
  std::string text() const;

  std::map<std::string, AnnotatedFile> files;
  std::set<std::string> unplacedRemarks;
  uint64_t unplacedSamples = 0;
  uint64_t samples = 0;  // In all.
};

}  // namespace weft
