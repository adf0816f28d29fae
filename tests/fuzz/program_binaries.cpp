// Any bytes as a program binary: as they are, and with the checksum mended.
#include <llvm/Support/xxhash.h>

#include "compiler/frontend/container.h"
#include "compiler/serialize.h"
#include "fuzz_target.h"

using namespace weft;
using test::insist;

namespace {

std::string withMendedChecksum(std::string_view bytes) {
  constexpr size_t magicAndChecksum = 16;
  const std::string contents(bytes.substr(std::min(bytes.size(), magicAndChecksum)));
  return "WeftProg" + serialize(llvm::xxh3_64bits(contents)) + contents;
}

void tryWritingAgain(Binary binary) {
  binary.code.bitcode = "own bitcode";
  std::string bytes = writeContainer(binary);
  insist(serialize(readContainer(bytes)) == serialize(binary), "what is written can be read");
  ++bytes[bytes.find(binary.code.bitcode)];
  insist(readContainer(withMendedChecksum(bytes)).code.bitcode.empty(),
         "bitcode that has been changed never reaches LLVM");
}

void tryAsBinary(std::string_view bytes) {
  Binary binary;
  try {
    binary = readContainer(bytes);
  } catch (const Error& error) {
    insist(error.code() == CL_INVALID_BINARY, "a refusal is CL_INVALID_BINARY");
    return;
  }
  tryWritingAgain(std::move(binary));
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tryAsBinary(test::textOf(data, size));
  tryAsBinary(withMendedChecksum(test::textOf(data, size)));
  return 0;
}
