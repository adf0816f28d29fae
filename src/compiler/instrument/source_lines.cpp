#include "compiler/instrument/source_lines.h"

namespace weft {

using namespace llvm;

namespace {

// As for Clang, a carriage return alone ends a line too.
StringRef takeLine(StringRef& text) {
  const StringRef line = text.take_front(text.find_first_of("\r\n"));
  text = text.drop_front(line.size());
  text.consume_front("\r");
  text.consume_front("\n");
  return line;
}

}  // namespace

SourceLines linesOf(StringRef text, StringRef file) {
  SourceLines lines;
  unsigned number = 1;
  bool isInFile = true;
  while (!text.empty()) {
    const StringRef line = takeLine(text);
    StringRef rest = line.ltrim();
    const bool isDirective = rest.consume_front("#");
    rest = rest.ltrim();
    rest.consume_front("line");
    rest = rest.ltrim();
    if (isDirective && !rest.consumeInteger(10, number)) {
      if (rest.contains('"')) isInFile = file.ends_with(rest.split('"').second.split('"').first);
    } else {
      if (isInFile) lines[number] = line.rtrim();
      ++number;
    }
  }
  return lines;
}

}  // namespace weft
