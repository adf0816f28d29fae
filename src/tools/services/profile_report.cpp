#include "tools/services/profile_report.h"

#include <fmt/format.h>
#include <llvm/Support/JSON.h>

#include <algorithm>
#include <map>
#include <set>

namespace weft {
namespace {

struct Total {
  void add(const ProfileRecord& record) {
    ++count;
    milliseconds += record.duration / 1e6;
    bytes += record.bytes;
  }

  uint64_t count = 0;
  double milliseconds = 0;
  uint64_t bytes = 0;
};

struct Row {
  std::string kernel;
  Total launches;
  Total variants;
  std::set<unsigned> widths;
};

std::vector<Row> rowsOf(std::span<const ProfileRecord> records) {
  std::map<std::string, Row> byName;
  for (const ProfileRecord& record : records) {
    if (record.activity == Activity::launch) {
      byName[record.kernel].launches.add(record);
    } else if (record.activity == Activity::generateKernel) {
      byName[record.kernel].variants.add(record);
      if (record.lanes != 0) byName[record.kernel].widths.insert(record.lanes);
    }
  }
  std::vector<Row> rows;
  for (auto& [name, row] : byName) {
    row.kernel = printable(name);
    rows.push_back(std::move(row));
  }
  std::ranges::sort(rows, std::greater(), [](const Row& row) { return row.launches.milliseconds; });
  return rows;
}

std::string transfersOf(std::span<const ProfileRecord> records) {
  std::map<std::string, Total> byKind;
  for (const ProfileRecord& record : records)
    if (record.activity == Activity::transfer) byKind[printable(record.kernel)].add(record);
  if (byKind.empty()) return "";
  std::string text = "\ntransfer      count    time ms         MB      GB/s\n";
  for (const auto& [kind, total] : byKind)
    text += fmt::format("{:9} {:9} {:10.2f} {:10.2f} {:9.1f}\n", kind, total.count,
                        total.milliseconds, total.bytes / 1e6,
                        total.milliseconds > 0 ? total.bytes / 1e6 / total.milliseconds : 0);
  return text;
}

llvm::json::Object eventOf(const ProfileRecord& record, uint64_t start) {
  const std::string label = labelOf(record);
  llvm::json::Object event{{"ph", "X"},
                           {"name", llvm::json::isUTF8(label) ? label : llvm::json::fixUTF8(label)},
                           {"cat", "build"},
                           {"pid", record.process},
                           {"tid", record.thread},
                           {"ts", (record.begin - start) / 1e3},
                           {"dur", record.duration / 1e3}};
  if (record.activity == Activity::launch) {
    event["cat"] = "launch";
    event["args"] =
        llvm::json::Object{{"global", fmt::format("{}", fmt::join(record.globalSize, "x"))},
                           {"local", fmt::format("{}", fmt::join(record.localSize, "x"))}};
  } else if (record.activity == Activity::transfer) {
    event["cat"] = "transfer";
    event["args"] = llvm::json::Object{{"bytes", record.bytes}};
  } else if (record.activity == Activity::generateKernel) {
    event["args"] = llvm::json::Object{{"width", record.lanes}};
  }
  return event;
}

}  // namespace

std::string printable(std::string_view name) {
  std::string text;
  for (const unsigned char c : name)
    text += c < ' ' || c > '~' ? fmt::format("\\x{:02x}", c) : std::string(1, c);
  return text;
}

bool takesTime(const ProfileRecord& record) { return record.activity <= Activity::transfer; }

std::string labelOf(const ProfileRecord& record) {
  if (record.activity == Activity::buildProgram) return "build a program";
  return record.activity == Activity::generateKernel ? "build " + record.kernel : record.kernel;
}

std::string tableOf(std::span<const ProfileRecord> records) {
  if (records.empty()) return "No program was built on Weft, and no kernel ran.\n";
  Total launches;
  Total programs;
  for (const ProfileRecord& record : records) {
    if (record.activity == Activity::launch) launches.add(record);
    if (record.activity == Activity::buildProgram) programs.add(record);
  }
  const std::vector<Row> rows = rowsOf(records);
  size_t nameWidth = std::string_view("kernel").size();
  for (const Row& row : rows) nameWidth = std::max(nameWidth, row.kernel.size());

  std::string text = fmt::format(
      "{:{}}  launches    time ms   share    mean us   build ms  width\n", "kernel", nameWidth);
  for (const Row& row : rows) {
    const auto [count, milliseconds, bytes] = row.launches;
    text +=
        fmt::format("{:{}} {:9} {:10.2f} {:6.1f}% {:10.1f} {:10.1f}  {}\n", row.kernel, nameWidth,
                    count, milliseconds, count ? 100 * milliseconds / launches.milliseconds : 0,
                    count ? 1e3 * milliseconds / count : 0, row.variants.milliseconds,
                    fmt::join(row.widths, ", "));
  }
  return text +
         fmt::format("In all: {:.2f} ms in kernels, and {:.1f} ms in {} {}.\n",
                     launches.milliseconds, programs.milliseconds, programs.count,
                     programs.count == 1 ? "build of a program" : "builds of programs") +
         transfersOf(records);
}

std::string plansOf(std::span<const ProfileRecord> records) {
  std::map<std::pair<std::string, uint64_t>, const ProfileRecord*> latest;
  for (const ProfileRecord& record : records)
    if (record.activity == Activity::comparePlans)
      latest[{record.kernel, record.variant}] = &record;
  std::string text;
  for (const auto& [variant, record] : latest) {
    text += fmt::format("\nPlans of {}, with their time over the first one's:\n",
                        printable(record->kernel));
    for (const PlanResult& result : record->plans)
      text += fmt::format("  {:>7}  {}{}\n",
                          result.time > 0 ? fmt::format("{:.2f}", result.time) : "untried",
                          printable(result.plan), result.isInUse ? "  (in use)" : "");
  }
  return text;
}

std::string timelineOf(std::span<const ProfileRecord> records) {
  uint64_t start = UINT64_MAX;
  for (const ProfileRecord& record : records) start = std::min(start, record.begin);
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream);
  json.object([&] {
    json.attributeArray("traceEvents", [&] {
      for (const ProfileRecord& record : records)
        if (takesTime(record)) json.value(eventOf(record, start));
    });
  });
  return text + '\n';
}

}  // namespace weft
