#include "tools/services/kernel_rates.h"

#include <cmath>

#include "support/error.h"
#include "support/sizes.h"
#include "tools/offline/item_work.h"
#include "tools/services/machine_limits.h"
#include "tools/services/profile_report.h"

namespace weft {
namespace {

struct Totals {
  // Bytes that are touched again come from the caches, so a buffer is read and written at most
  // once.
  void add(const ProfileRecord& launch, const std::optional<ItemWork>& work) {
    const double items = volume(launch.globalSize);
    const auto capped = [&](double perItem) {
      return std::min<double>(items * perItem, launch.bytes != 0 ? launch.bytes : INFINITY);
    };
    ++launches;
    nanoseconds += launch.duration;
    workItems += items;
    bytes += work ? capped(work->bytesRead) + capped(work->bytesWritten) : launch.bytes;
    floatOperations += work ? items * work->floatOperations : NAN;
  }

  double launches = 0;
  double nanoseconds = 0;
  double workItems = 0;
  double bytes = 0;
  double floatOperations = 0;  // NaN if they cannot be counted.
};

std::vector<std::optional<ItemWork>> workOfLaunches(const RecordedVariant& variant) try {
  std::vector<std::string_view> blocks;
  blocks.reserve(variant.launches.size());
  for (const ProfileRecord* launch : variant.launches) blocks.push_back(launch->detail);
  require(variant.program->withLines != nullptr, CL_BUILD_PROGRAM_FAILURE, "it does not build");
  return countWork(variant.choiceOf(variant.inUse()), blocks);
} catch (const Error&) {
  return std::vector<std::optional<ItemWork>>(variant.launches.size());
}

std::string cell(double rate) { return std::isfinite(rate) ? fmt::format("{:.1f}", rate) : "?"; }

}  // namespace

std::string ratesOf(std::span<const RecordedVariant> variants) {
  std::map<std::string, Totals> byName;
  for (const RecordedVariant& variant : variants) {
    if (variant.launches.empty()) continue;
    const std::vector<std::optional<ItemWork>> work = workOfLaunches(variant);
    for (size_t i = 0; i < work.size(); ++i)
      byName[printable(variant.kernel)].add(*variant.launches[i], work[i]);
  }
  if (byName.empty()) return "";
  std::vector<std::pair<std::string, Totals>> rows(byName.begin(), byName.end());
  std::ranges::sort(rows, std::greater(), [](const auto& row) { return row.second.nanoseconds; });
  size_t nameWidth = std::string_view("kernel").size();
  for (const auto& row : rows) nameWidth = std::max(nameWidth, row.first.size());

  MachineLimits limits;
  std::string text =
      fmt::format("\n{:{}}  M items/s     GB/s    limit   GFLOP/s    limit\n", "kernel", nameWidth);
  for (const auto& [name, totals] : rows)
    text += fmt::format("{:{}} {:>10} {:>8} {:>8} {:>9} {:>8}\n", name, nameWidth,
                        cell(1e3 * totals.workItems / totals.nanoseconds),
                        cell(totals.bytes / totals.nanoseconds),
                        cell(limits.bytesPerNanosecond(totals.bytes / totals.launches)),
                        cell(totals.floatOperations / totals.nanoseconds),
                        cell(limits.floatOperationsPerNanosecond()));
  return text;
}

}  // namespace weft
