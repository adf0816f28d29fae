#include "os/sampling.h"

#include <algorithm>
#include <array>

#include "os/samples.h"

namespace weft {

constinit std::atomic<bool> hasSampledCode = false;

namespace {

// A list that only grows, so that a signal's handler can read it.
struct Code {
  bool holds(uintptr_t address) const { return address - begin < size; }

  uintptr_t begin;
  size_t size;
  const Code* older;
};

constinit std::atomic<const Code*> newestCode = nullptr;

// Samples fill the slots in a circle, and a slot that has been read is zero. A launch that is too
// long for them keeps its last ones.
constinit std::array<std::atomic<uint64_t>, 1 << 17> slots{};
constinit std::atomic<size_t> added = 0;
constinit std::atomic<size_t> taken = 0;

// Generated code has no tables for unwinding. So the nearest word on the stack that points into it
// is taken for the return address. Zero if there is none.
__attribute__((no_sanitize("address"))) uintptr_t placeIn(const Code& code, const Registers& at,
                                                          const uintptr_t* stackEnd) {
  if (code.holds(at.instruction)) return at.instruction;
  if (code.holds(at.link)) return at.link - 1;
  constexpr size_t deepestWords = 1024;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is a register.
  const auto* word = reinterpret_cast<const uintptr_t*>(at.stack);
  for (const uintptr_t* end = std::min(word + deepestWords, stackEnd); word < end; ++word)
    if (code.holds(*word)) return *word - 1;
  return 0;
}

}  // namespace

void addSample(uintptr_t entry, const Registers& at, const uintptr_t* stackEnd) {
  const Code* code = newestCode;
  while (code && !code->holds(entry)) code = code->older;
  if (const uintptr_t place = code ? placeIn(*code, at, stackEnd) : 0)
    slots[added++ % slots.size()] = place;
}

void addSampledCode(std::span<const std::byte> code) {
  static const bool isStarted = startSampling();
  if (!isStarted) return;
  auto* entry = new Code{reinterpret_cast<uintptr_t>(code.data()), code.size(), newestCode};
  while (!newestCode.compare_exchange_weak(entry->older, entry)) {
  }
  hasSampledCode = true;
}

std::vector<uint64_t> takeSamples() {
  const size_t end = added;
  size_t next = std::max(taken.exchange(end), end - std::min(end, slots.size()));
  std::vector<uint64_t> samples;
  for (; next < end; ++next)
    if (const uint64_t place = slots[next % slots.size()].exchange(0)) samples.push_back(place);
  return samples;
}

}  // namespace weft
