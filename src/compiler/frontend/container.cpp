#include "compiler/frontend/container.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/xxhash.h>

#include "compiler/serialize.h"
#include "os/build_id.h"

namespace weft {
namespace {

constexpr std::string_view magic = "WeftProg";
constexpr uint64_t formatVersion = 1;

uint64_t checksumOf(llvm::StringRef contents) { return llvm::xxh3_64bits(contents); }

// Bitcode also follows conventions of Weft's own, which may change in any build. And LLVM's reader
// can crash on damage, so it never sees what a tool has changed and then given a new checksum.
std::string producerOf(std::string_view bitcode) {
  return fmt::format("Weft " WEFT_VERSION ", LLVM " LLVM_VERSION_STRING ", build {}, bitcode {:x}",
                     llvm::toHex(buildId(), /*LowerCase=*/true), checksumOf(bitcode));
}

}  // namespace

std::string writeContainer(const Binary& binary) {
  const std::string contents =
      serialize(formatVersion, binary.type, producerOf(binary.code.bitcode), binary.code.bitcode,
                binary.units);
  return fmt::format("{}{}{}", magic, serialize(checksumOf(contents)), contents);
}

bool isContainer(std::string_view bytes) { return bytes.starts_with(magic); }

Binary readContainer(std::string_view bytes) {
  require(isContainer(bytes), CL_INVALID_BINARY, "the binary was not made by Weft");
  Reader reader(bytes.substr(magic.size()));
  const auto checksum = reader.read<uint64_t>();
  require(checksum == checksumOf(reader.rest()), CL_INVALID_BINARY,
          "the binary is damaged or cut short: its checksum is wrong");
  const auto version = reader.read<uint64_t>();
  require(version == formatVersion, CL_INVALID_BINARY,
          "the binary has format version {}, and this release of Weft reads version {}", version,
          formatVersion);

  const auto type = reader.read<uint64_t>();
  Binary binary{static_cast<cl_program_binary_type>(type)};
  const auto producer = reader.read<std::string>();
  auto bitcode = reader.read<std::string>();
  if (producer == producerOf(bitcode)) binary.code.bitcode = std::move(bitcode);
  binary.units = reader.read<std::vector<SourceUnit>>();

  const bool isKnownType = type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
                           type == CL_PROGRAM_BINARY_TYPE_LIBRARY ||
                           type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  require(isKnownType && !binary.units.empty() && reader.rest().empty(), CL_INVALID_BINARY,
          "the binary's contents do not follow its format");
  return binary;
}

}  // namespace weft
