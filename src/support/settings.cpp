#include "support/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>

#include "support/standard_streams.h"
#include "support/system.h"

namespace weft {
namespace {

std::optional<uint64_t> bytesIn(std::string_view size) {
  if (size == "0" || size == "off") return 0;
  uint32_t count = 0;
  const auto [end, error] = std::from_chars(size.begin(), size.end(), count);
  const std::string_view unit(end, size.end());
  for (uint64_t bytes = count; const std::string prefix : {"k", "m", "g"}) {
    bytes *= 1024;
    if (error == std::errc() && (unit == prefix || unit == prefix + "b" || unit == prefix + "ib"))
      return bytes;
  }
  return std::nullopt;
}

std::optional<Checks> checksIn(std::string_view list) {
  constexpr std::pair<std::string_view, bool Checks::*> names[] = {
      {"bounds", &Checks::bounds},
      {"races", &Checks::races},
      {"barriers", &Checks::barriers},
      {"uninitialized", &Checks::uninitialized},
      {"images", &Checks::images},
      {"copies", &Checks::copies},
      {"arithmetic", &Checks::arithmetic},
      {"hangs", &Checks::hangs},
      {"nans", &Checks::nans},
      {"host", &Checks::host}};
  Checks checks;
  while (!list.empty()) {
    const std::string_view word = list.substr(0, list.find(','));
    list.remove_prefix(std::min(word.size() + 1, list.size()));
    bool isKnown = word == "0";
    // Many a sound program makes NaNs.
    const bool isAll = word == "1" || word == "all";
    for (const auto& [name, flag] : names)
      if (word == name || (isAll && flag != &Checks::nans)) isKnown = checks.*flag = true;
    if (!isKnown) return std::nullopt;
  }
  return checks;
}

// Zero if `digits` is no number.
uint64_t numberIn(std::string_view digits) {
  uint64_t number = 0;
  return std::from_chars(digits.begin(), digits.end(), number).ptr == digits.end() ? number : 0;
}

template <std::string ReportSettings::* Field>
bool readReportText(std::string_view value, Settings& into) {
  into.reports.*Field = value;
  return true;
}

constexpr Setting table[] = {
    {"WEFT_LOG", "Prints why each call or command failed to stderr, or only hints at settings.",
     "errors, hints or none",
     [](std::string_view value, Settings& into) {
       if (value == "errors") into.log = LogLevel::errors;
       if (value == "hints") into.log = LogLevel::hints;
       return into.log != LogLevel::none || value == "none";
     }},
    {"WEFT_DEVICE_TYPE", "Makes the device answer as a GPU, with a typical one's limits.",
     "cpu or gpu",
     [](std::string_view value, Settings& into) {
       into.device.isGpu = value == "gpu";
       return into.device.isGpu || value == "cpu";
     }},
    {"WEFT_DEVICE_NAME", "Gives the device a name in place of the processor's.", "any text",
     [](std::string_view value, Settings& into) {
       into.device.name = value;
       return true;
     },
     /*keepsCase=*/true},
    {"WEFT_DEVICE_VENDOR", "Names the device's vendor. A maker of GPUs brings its vendor ID along.",
     "any text",
     [](std::string_view value, Settings& into) {
       into.device.vendor = value;
       return true;
     },
     /*keepsCase=*/true},
    {"WEFT_DEVICES", "Sets the number of devices, among which the cores are divided.",
     "a number from 1 to 256",
     [](std::string_view value, Settings& into) {
       const uint64_t count = numberIn(value);
       if (count < 1 || count > 256) return false;
       into.device.count = count;
       return true;
     }},
    {"WEFT_SUB_GROUP_SIZE", "Sets the size of sub-groups for kernels that require none.",
     "4, 8, 16, 32, 64 or row",
     [](std::string_view value, Settings& into) {
       into.subGroupsFollowRows = value == "row";
       const uint64_t size = into.subGroupsFollowRows ? 32 : numberIn(value);
       if (std::ranges::count(limits::subGroupSizes, size) == 0) return false;
       into.subGroupSize = size;
       return true;
     }},
    {"WEFT_BUILD_OPTIONS", "Adds options to every compilation, after the program's own.",
     "options of clBuildProgram",
     [](std::string_view value, Settings& into) {
       into.buildOptions = value;
       return true;
     },
     /*keepsCase=*/true},
    {"WEFT_CPU", "Caps the instruction set of kernels.",
     isAArch64 ? "neon" : "avx512, avx2, sse4.2 or sse2",
     [](std::string_view value, Settings& into) {
       const std::optional<CpuLevel> level = cpuLevelNamed(value);
       into.cpuCap = level.value_or(into.cpuCap);
       return level.has_value();
     }},
    {"WEFT_WIDTH", "Fixes how many work-items run together, in place of the cost model.",
     "a power of two from 1 to 128, or rows and columns such as 4x16, up to 256 in all",
     [](std::string_view value, Settings& into) {
       const std::optional<PacketSize> packet = packetSizeIn(value);
       into.packet = packet.value_or(into.packet);
       return packet.has_value();
     }},
    {"WEFT_EFFORT", "Fixes how hard the compiler works, whatever the size of a kernel.",
     "full or low",
     [](std::string_view value, Settings& into) {
       if (value == "full" || value == "low") into.hasLowEffort = value == "low";
       return into.hasLowEffort.has_value();
     }},
    {"WEFT_TUNE", "Says whether a kernel's plans are measured against each other as it runs.",
     "1, 0, full or rotate",
     [](std::string_view value, Settings& into) {
       if (value == "0") into.tuning = TuningMode::off;
       if (value == "full") into.tuning = TuningMode::full;
       if (value == "rotate") into.tuning = TuningMode::rotating;
       return into.tuning != TuningMode::asEarned || value == "1";
     }},
    {"WEFT_CACHE_SIZE", "Limits the disk cache, which is 512M otherwise, or turns it off.",
     "0, or a whole number and a unit, such as 200M or 2G",
     [](std::string_view value, Settings& into) {
       const std::optional<uint64_t> bytes = bytesIn(value);
       into.cacheBytes = bytes.value_or(into.cacheBytes);
       return bytes.has_value();
     }},
    {"WEFT_CHECK", "Checks kernels and the host's calls, and reports their bugs.",
     "0, 1, or a list of all, bounds, races, barriers, uninitialized, images, copies, arithmetic, "
     "hangs, nans and host",
     [](std::string_view value, Settings& into) {
       const std::optional<Checks> checks = checksIn(value);
       into.checks = checks.value_or(into.checks);
       return checks.has_value();
     }},
    {"WEFT_CHECK_LOG", "Appends those reports to a file as well.", "a file's path",
     readReportText<&ReportSettings::log>, /*keepsCase=*/true},
    {"WEFT_CHECK_RECORDS", "Appends launches and findings to a file, for `weft check`.",
     "a file's path", readReportText<&ReportSettings::records>, /*keepsCase=*/true},
    {"WEFT_CHECK_SUPPRESS", "Leaves out the findings that a file lists.", "a file's path",
     readReportText<&ReportSettings::suppressions>, /*keepsCase=*/true},
    {"WEFT_CHECK_KERNELS", "Reports only on some kernels.", "a list of names, with * and ?",
     readReportText<&ReportSettings::kernels>, /*keepsCase=*/true},
    {"WEFT_CHECK_STOP", "Fails a launch in which the checks find an error.", "0 or 1",
     [](std::string_view value, Settings& into) {
       into.reports.stops = value == "1";
       return into.reports.stops || value == "0";
     }},
    {"WEFT_CHECK_TIMEOUT", "Sets how long a checked kernel may stay in one loop, else 10 seconds.",
     "a positive number of milliseconds",
     [](std::string_view value, Settings& into) {
       if (numberIn(value) == 0) return false;
       into.checkTimeoutMilliseconds = numberIn(value);
       return true;
     }},
    {"WEFT_PROFILE", "Appends a record of each build and launch to a file, for `weft profile`.",
     "an absolute path",
     [](std::string_view value, Settings& into) {
       if (std::filesystem::path(value).is_absolute()) into.profileFile = value;
       return !into.profileFile.empty();
     },
     /*keepsCase=*/true},
    {"WEFT_PERF_MAP", "Names kernels for perf, in /tmp/perf-PID.map.", "0 or 1",
     [](std::string_view value, Settings& into) {
       into.writesPerfMap = value == "1";
       return into.writesPerfMap || value == "0";
     }},
    {"WEFT_VERIFY", "Verifies the IR and the contract of each step of the kernel compiler.",
     "0 or 1",
     [](std::string_view value, Settings& into) {
       into.verifiesSteps = value == "1";
       return into.verifiesSteps || value == "0";
     }},
    {"WEFT_STREAM_SIZE", "Sets the size from which a buffer counts as larger than the caches.",
     "a positive number of bytes",
     [](std::string_view value, Settings& into) {
       into.streamedBytes = numberIn(value);
       return into.streamedBytes != 0;
     }},
};

Settings readSettings() {
  Settings result;
  for (const Setting& setting : table) {
    const std::string text = environmentVariable(setting.name).value_or("");
    if (text.empty()) continue;
    // A mistyped setting has no call to fail, and silence would let it pass for applied.
    if (const std::optional<std::string> complaint = setting.apply(text, result))
      writeTo(StandardStream::errors, fmt::format("weft: {}\n", *complaint));
  }
  return result;
}

}  // namespace

std::optional<std::string> Setting::apply(std::string_view value, Settings& into) const {
  std::string text(value);
  if (!keepsCase)
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  if (read(text, into)) return std::nullopt;
  return fmt::format("{}={} is ignored; it takes {}", name, value, accepted);
}

std::span<const Setting> allSettings() { return table; }

const Setting& settingNamed(std::string_view name) {
  return *std::ranges::find(table, name, &Setting::name);
}

std::optional<PacketSize> packetSizeIn(std::string_view text) {
  const auto read = [](std::string_view digits, unsigned& number) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    return error == std::errc() && end == digits.end() && std::has_single_bit(number) &&
           number <= limits::mostColumns;
  };
  PacketSize size;
  const size_t cross = text.find('x');
  const bool isRead =
      cross == std::string_view::npos
          ? read(text, size.columns)
          : read(text.substr(0, cross), size.rows) && read(text.substr(cross + 1), size.columns);
  return isRead && size.rows * size.columns <= limits::mostLanes ? std::optional(size)
                                                                 : std::nullopt;
}

const Settings& settings() {
  static const Settings current = readSettings();
  return current;
}

}  // namespace weft
