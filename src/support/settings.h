// What the user can change through environment variables. docs/settings.md describes each.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "support/cpu_level.h"
#include "support/limits.h"

namespace weft {

// No columns leave the choice to the compiler.
struct PacketSize {
  unsigned rows = 1;
  unsigned columns = 0;
};

// From "16" or "4x16".
std::optional<PacketSize> packetSizeIn(std::string_view text);

struct Checks {
  bool any() const { return *this != Checks{}; }
  bool operator==(const Checks&) const = default;

  bool bounds = false;
  bool races = false;
  bool barriers = false;
  bool uninitialized = false;
  bool images = false;
  bool copies = false;
  bool arithmetic = false;
  bool hangs = false;
  bool nans = false;
  bool host = false;
};

// What becomes of checked mode's findings.
struct ReportSettings {
  std::string kernels = "*";  // Patterns, between commas.
  bool stops = false;
  // Paths, or empty.
  std::string suppressions;
  std::string log;
  std::string records;
};

enum class TuningMode {
  asEarned,
  off,
  full,      // Whatever it costs.
  rotating,  // For tests: every launch is shared among all plans, and none is measured.
};

// Each level includes those before it.
enum class LogLevel { none, hints, errors };

// What the devices say of themselves. None of it changes generated code.
struct DeviceSettings {
  // Those of a GPU are what most GPUs have.
  size_t maxWorkGroupSize() const { return isGpu ? 1024 : limits::workGroupSize; }
  size_t localBytes() const { return isGpu ? size_t{64} << 10 : limits::localBytes; }

  bool isGpu = false;
  unsigned count = 1;
  std::string name;    // Empty for the processor's.
  std::string vendor;  // Empty for Weft's.
};

struct Settings {
  LogLevel log = LogLevel::none;
  DeviceSettings device;
  unsigned subGroupSize = limits::subGroupSize;  // Of a kernel that requires none.
  bool subGroupsFollowRows = false;              // See KernelInfo.
  std::string buildOptions;
  CpuLevel cpuCap = CpuLevel::avx512;
  PacketSize packet;
  TuningMode tuning = TuningMode::asEarned;
  std::optional<bool> hasLowEffort;  // Unset, it depends on the kernel's size.
  uint64_t cacheBytes = uint64_t{512} << 20;
  Checks checks;
  ReportSettings reports;
  uint64_t checkTimeoutMilliseconds = 10'000;
  std::string profileFile;
  bool writesPerfMap = false;
  bool verifiesSteps = false;
  uint64_t streamedBytes = 0;  // Zero leaves it to the size of the caches.
};

// One environment variable.
struct Setting {
  const char* name;
  const char* effect;
  const char* accepted;
  // Returns false, and leaves `into` at its default, for a value that it does not accept.
  bool (*read)(std::string_view value, Settings& into);
  // A path or a name, which `read` gets as it was written. Any other value comes in lower case.
  bool keepsCase = false;

  // What is wrong with `value`, if anything.
  std::optional<std::string> apply(std::string_view value, Settings& into) const;
};

std::span<const Setting> allSettings();
// The name must be that of a setting.
const Setting& settingNamed(std::string_view name);

// Read once, at first use. A setuid program gets the defaults.
const Settings& settings();

}  // namespace weft
