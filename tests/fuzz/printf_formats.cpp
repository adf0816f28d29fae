// Any first line as the format of a kernel's printf. Each byte after it chooses an argument.
#include <bit>
#include <string>
#include <vector>

#include "fuzz_target.h"
#include "support/kernel_printf.h"

using namespace weft;
using test::insist;

namespace {

void addArgument(uint8_t choice, std::vector<uint64_t>& block) {
  constexpr uint32_t vectorLengths[] = {1, 2, 3, 4, 8, 16, 0};
  const auto kind = static_cast<PrintfTag::Kind>(1 + choice % 3);
  const bool isPointer = kind == PrintfTag::Kind::pointer;
  const uint16_t bits = isPointer ? 64 : 8 << (choice / 3 % 4);
  const uint32_t count = isPointer ? 1 : vectorLengths[choice / 12 % std::size(vectorLengths)];
  block.push_back(std::bit_cast<uint64_t>(PrintfTag{kind, bits, count}));
  block.insert(block.end(), count,
               isPointer ? std::bit_cast<uint64_t>(+"text") : choice * 0x0101010101010101U);
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const bool isQuiet = std::freopen("/dev/null", "w", stdout);
  insist(isQuiet, "the output can be discarded");

  const std::string_view input = test::textOf(data, size);
  const std::string format(input.substr(0, input.find('\n')));
  std::vector<uint64_t> block;
  for (const char choice : input.substr(std::min(size, format.size() + 1)))
    addArgument(choice, block);
  block.push_back(0);
  block.shrink_to_fit();  // So that AddressSanitizer sees a read past its end.

  const int result = kernelPrintf(format.c_str(), reinterpret_cast<const std::byte*>(block.data()));
  insist(result == 0 || (result == -1 && format.find('%') != std::string::npos),
         "only a conversion can fail");
  return 0;
}
