#include "support/log.h"

#include <fmt/format.h>

#include <atomic>
#include <string_view>

#include "support/standard_streams.h"

namespace weft {
namespace {

// How often a sentence has come, including this time. With too many others, each is the first.
uint64_t countOccurrence(std::string_view sentence) {
  struct Slot {
    std::atomic<size_t> hash;  // Zero while the slot is free.
    std::atomic<uint64_t> count;
  };
  static constinit Slot slots[1024] = {};
  const size_t hash = std::hash<std::string_view>()(sentence) | 1;
  for (Slot& slot : slots)
    if (size_t held = 0; slot.hash.compare_exchange_strong(held, hash) || held == hash)
      return ++slot.count;
  return 1;
}

bool isPowerOfTen(uint64_t number) {
  while (number % 10 == 0) number /= 10;
  return number == 1;
}

}  // namespace

void logLine(LogLevel level, const char* sentence) noexcept try {
  if (!isLogged(level)) return;
  const uint64_t count = countOccurrence(sentence);
  if (!isPowerOfTen(count)) return;
  fmt::basic_memory_buffer<char, 1024> line;
  fmt::format_to(fmt::appender(line), "weft: {}", sentence);
  if (count > 1) fmt::format_to(fmt::appender(line), " ({} times so far)", count);
  line.push_back('\n');
  writeTo(StandardStream::errors, {line.data(), line.size()});
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): no memory for a long sentence.
}

}  // namespace weft
