#include "random/trial.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "random/arguments.h"
#include "random/child_process.h"
#include "random/expression_text.h"
#include "random/generator.h"
#include "random/printer.h"
#include "support/rig.h"

namespace weft::random {
namespace {

using namespace weft::test;

// Describes the first few differences.
std::string differences(const Variable& buffer, const std::byte* memory,
                        std::span<const Value> expected) {
  const Type type = buffer.type.component(0);
  std::string text;
  size_t count = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    for (unsigned component = 0; component < buffer.type.width; ++component) {
      uint64_t bits = 0;
      std::memcpy(&bits, memory + i * buffer.type.bytes() + component * type.bytes(), type.bytes());
      const Word found = decode(type, bits);
      const Word wanted = expected[i][component];
      const bool bothNan =
          type.isFloat() && std::isnan(realOf(found)) && std::isnan(realOf(wanted));
      if (found == wanted || bothNan || ++count > 4) continue;
      text += fmt::format("{}[{}]{} is {}, not {}\n", buffer.name, i,
                          buffer.type.width > 1 ? fmt::format(".s{:x}", component) : "",
                          literalText(type, found), literalText(type, wanted));
    }
  }
  return count > 4 ? fmt::format("{}and {} more in {}\n", text, count - 4, buffer.name) : text;
}

Verdict runHere(const Kernel& kernel, const Buffers& expected) {
  const Rig rig;
  const KernelHandle handle =
      rig.buildKernel(sourceOf(kernel), "-cl-std=CL3.0 -cl-fp32-correctly-rounded-divide-sqrt -w");
  const Arguments arguments(rig, handle, kernel, expected);

  const auto sizes = [&](const Size3& size) {
    Sizes result;
    result.assign(size.begin(), size.begin() + kernel.launch.dimensions);
    return result;
  };
  const auto& [dimensions, global, offset, local] = kernel.launch;
  rig.run(handle, {sizes(global), local ? sizes(*local) : Sizes(), sizes(offset)});

  // Weft works on the host's memory in place, so there is nothing to map.
  std::string details;
  for (const auto& [id, values] : expected)
    details += differences(kernel.variables[id], arguments.memoryOf(id), values);
  return {details.empty() ? Verdict::Kind::right : Verdict::Kind::wrong, details};
}

Verdict verdictOf(const Kernel& kernel, const Buffers& expected, unsigned secondsAllowed) {
  limitTime(secondsAllowed);
  try {
    return runHere(kernel, expected);
  } catch (const std::exception& error) {
    return {Verdict::Kind::refused, std::string(error.what()) + '\n'};
  }
}

}  // namespace

EdgeConversions measureConversions() {
  const auto conversions = sharedWithChildren<EdgeConversions>();
  const Verdict verdict = inChildProcess([&] {
    conversions->measure();
    return Verdict{Verdict::Kind::right};
  });
  if (verdict.kind != Verdict::Kind::right)
    throw std::runtime_error("the driver cannot convert numbers: " + verdict.details);
  return *conversions;
}

Verdict Trials::tryOnDriver(const Kernel& kernel) const {
  const Buffers expected = interpret(kernel, conversions);
  return inChildProcess([&] { return verdictOf(kernel, expected, secondsAllowed); });
}

std::optional<Failure> Trials::firstFailure(uint64_t begin, uint64_t end) const {
  const auto seed = sharedWithChildren<uint64_t>();
  const Verdict verdict = inChildProcess([&] {
    for (*seed = begin; *seed < end; ++*seed) {
      const auto [kernel, expected] = generate(*seed, conversions);
      const Verdict own = verdictOf(kernel, expected, secondsAllowed);
      if (own.kind != Verdict::Kind::right) return own;
    }
    return Verdict{Verdict::Kind::right};
  });
  if (verdict.kind == Verdict::Kind::right) return std::nullopt;
  return Failure{*seed, verdict};
}

}  // namespace weft::random
