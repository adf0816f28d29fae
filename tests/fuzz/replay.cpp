// Stands in for libFuzzer: gives the target each file that the command line names.
#include <fstream>
#include <span>
#include <vector>

#include "fuzz_target.h"

int main(int count, char** arguments) {
  weft::test::insist(count > 1, "there is a seed");
  for (const char* path : std::span(arguments + 1, count - 1)) {
    std::ifstream file(path, std::ios::binary);
    weft::test::insist(file.is_open(), "each seed can be read");
    const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  }
}
