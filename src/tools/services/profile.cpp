#include "tools/services/profile.h"

#include <fmt/format.h>

#include "tools/cli/file_contents.h"
#include "tools/services/kernel_rates.h"
#include "tools/services/profile_page.h"
#include "tools/services/profile_report.h"
#include "tools/services/variant_report.h"

namespace weft {
namespace {

using namespace profile_options;

void reportInDetail(std::span<const ProfileRecord> records, const std::string& tables,
                    const Arguments& arguments) {
  const std::vector<RecordedVariant> variants = variantsIn(records, arguments[kernelWanted]);
  if (variants.empty() && arguments.has(kernelWanted))
    fmt::print(stderr, "No kernel named {} ran.\n", *arguments[kernelWanted]);
  std::vector<Explanation> reports;
  std::ranges::transform(variants, std::back_inserter(reports), reportOn);
  if (arguments.has(dump)) dumpVariants(*arguments[dump], variants, reports);
  if (!arguments.has(explained) && !arguments.has(html)) return;

  const std::string rates = ratesOf(variants);
  if (arguments.has(explained)) {
    fmt::print(stderr, "{}", rates);
    for (const Explanation& report : reports) fmt::print(stderr, "\n{}", report.text());
  }
  if (const std::optional<std::string> path = arguments[html]) {
    const std::string title =
        arguments[from].value_or(fmt::format("{}", fmt::join(arguments.operands, " ")));
    writeOutput(*path, pageOf(title, tables + rates, records, reports));
  }
}

}  // namespace

void reportProfile(const std::string& log, const Arguments& arguments) {
  const std::vector<ProfileRecord> records = readProfile(log);
  const std::string tables = tableOf(records) + plansOf(records);
  fmt::print(stderr, "{}", tables);
  if (const std::optional<std::string> path = arguments[timeline])
    writeOutput(*path, timelineOf(records));
  if (asksForDetail(arguments)) reportInDetail(records, tables, arguments);
}

std::string comparedPlans(const std::string& log) { return plansOf(readProfile(log)); }

}  // namespace weft
