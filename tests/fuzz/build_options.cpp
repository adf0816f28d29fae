// Any text as the options of a compilation, as those of a link, and as source to be decoded.
#include <sstream>

#include "compiler/frontend/options.h"
#include "compiler/frontend/source_text.h"
#include "fuzz_target.h"
#include "support/error.h"

using namespace weft;
using test::insist;

namespace {

void tryAsCompileOptions(std::string_view text) try {
  const CompileOptions options = parseCompileOptions(text, CL_INVALID_BUILD_OPTIONS);
  std::istringstream macros(options.macros);
  for (std::string line; std::getline(macros, line);)
    insist(line.empty() || line.starts_with("#define ") || line.starts_with("#undef "),
           "options add nothing but macros to the source");
  for (const std::string& flag : options.clangFlags)
    insist(flag.starts_with('-'), "Clang takes no option for a file's name");
} catch (const Error& error) {
  insist(error.code() == CL_INVALID_BUILD_OPTIONS, "a refusal has the caller's code");
}

void tryAsLinkOptions(std::string_view text) try {
  parseLinkOptions(text);
} catch (const Error& error) {
  insist(error.code() == CL_INVALID_LINKER_OPTIONS, "a refusal has the linker's code");
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text = test::textOf(data, size);
  tryAsCompileOptions(text);
  tryAsLinkOptions(text);
  insist(decodeSource(text).find('\0') == std::string::npos, "decoded source has no NUL");
  return 0;
}
