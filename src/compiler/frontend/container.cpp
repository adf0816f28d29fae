#include "compiler/frontend/container.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

#include "support/error.h"

namespace weft {
namespace {

using llvm::support::endian::read64le;
using llvm::support::endian::write64le;

constexpr std::string_view magic = "WeftProg";
constexpr size_t numberBytes = 8;
constexpr size_t checkedFrom = magic.size() + numberBytes;
constexpr uint64_t formatVersion = 1;
// Bitcode also follows conventions of Weft's own, which may change in any release.
constexpr std::string_view producer = "Weft " WEFT_VERSION ", LLVM " LLVM_VERSION_STRING;

// Only counts if it has no destination.
class Writer {
 public:
  Writer(const Binary& binary, unsigned char* destination) : destination_(destination) {
    putBytes(magic);
    put(uint64_t{0});  // The place of the checksum.
    put(formatVersion);
    put(binary.type);
    put(producer);
    put(binary.code.bitcode);
    put(binary.units);
  }

  size_t size() const { return size_; }

 private:
  void putBytes(std::string_view bytes) {
    if (destination_) std::ranges::copy(bytes, destination_ + size_);
    size_ += bytes.size();
  }
  void put(uint64_t number) {
    if (destination_) write64le(destination_ + size_, number);
    size_ += numberBytes;
  }
  void put(std::string_view text) {
    put(text.size());
    putBytes(text);
  }
  void put(const SourceFile& file) {
    put(file.name);
    put(file.text);
  }
  void put(const SourceUnit& unit) {
    put(unit.text);
    put(unit.options);
    put(unit.embeddedHeaders);
    put(unit.includedFiles);
  }
  template <class Item>
  void put(const std::vector<Item>& list) {
    put(list.size());
    for (const Item& item : list) put(item);
  }

  unsigned char* destination_;
  size_t size_ = 0;
};

class Reader {
 public:
  explicit Reader(std::span<const unsigned char> bytes) : rest_(bytes) {}

  bool isAtEnd() const { return rest_.empty(); }

  std::span<const unsigned char> take(size_t count) {
    require(count <= rest_.size(), CL_INVALID_BINARY, "the binary is cut short");
    const auto taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }
  uint64_t number() { return read64le(take(numberBytes).data()); }
  std::string text() {
    const auto bytes = take(number());
    return {bytes.begin(), bytes.end()};
  }
  SourceFile file() { return {text(), text()}; }
  SourceUnit unit() { return {text(), text(), listOf(&Reader::file), listOf(&Reader::file)}; }

  template <class Item>
  std::vector<Item> listOf(Item (Reader::*item)()) {
    std::vector<Item> list;
    for (uint64_t count = number(); count > 0; --count) list.push_back((this->*item)());
    return list;
  }

 private:
  std::span<const unsigned char> rest_;
};

uint64_t checksumOf(std::span<const unsigned char> container) {
  return llvm::xxh3_64bits({container.data() + checkedFrom, container.size() - checkedFrom});
}

}  // namespace

size_t containerSize(const Binary& binary) { return Writer(binary, nullptr).size(); }

void writeContainer(const Binary& binary, unsigned char* destination) {
  const size_t size = Writer(binary, destination).size();
  write64le(destination + magic.size(), checksumOf({destination, size}));
}

Binary readContainer(std::span<const unsigned char> bytes) {
  Reader reader(bytes);
  require(std::ranges::equal(reader.take(std::min(magic.size(), bytes.size())), magic),
          CL_INVALID_BINARY, "the binary was not made by Weft");
  const uint64_t checksum = reader.number();
  require(checksum == checksumOf(bytes), CL_INVALID_BINARY,
          "the binary is damaged or cut short: its checksum is wrong");
  const uint64_t version = reader.number();
  require(version == formatVersion, CL_INVALID_BINARY,
          "the binary has format version {}, and this release of Weft reads version {}", version,
          formatVersion);

  const uint64_t type = reader.number();
  Binary binary{static_cast<cl_program_binary_type>(type)};
  const bool hasOwnBitcode = reader.text() == producer;
  std::string bitcode = reader.text();
  if (hasOwnBitcode) binary.code.bitcode = std::move(bitcode);
  binary.units = reader.listOf(&Reader::unit);

  const bool isKnownType = type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
                           type == CL_PROGRAM_BINARY_TYPE_LIBRARY ||
                           type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  require(isKnownType && !binary.units.empty() && reader.isAtEnd(), CL_INVALID_BINARY,
          "the binary's contents do not follow its format");
  return binary;
}

}  // namespace weft
