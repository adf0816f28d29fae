#include "runtime/checks/findings.h"

#include <fmt/format.h>

namespace weft {
namespace {

using Kind = Finding::Kind;

CallChain chainOf(const CheckSite& site) {
  std::string_view file = site.file;
  // Embedded headers lie in a folder that only the compiler sees.
  if (const size_t folder = file.find("<program>/"); folder != std::string_view::npos)
    file.remove_prefix(file.find('/', folder) + 1);
  return {{std::string(file), site.line, site.column, "", site.text, site.fileText}};
}

ReportKind reportKindOf(Kind kind) {
  using enum ReportKind;
  constexpr ReportKind kinds[] = {outOfBounds, misaligned, readOnly, race, uninitialized, barrier};
  return kinds[fmt::underlying(kind)];
}

const char* actionOf(const CheckSite& site) {
  constexpr const char* names[] = {"read",         "write",         "atomic read",
                                   "atomic write", "atomic update", "barrier"};
  return names[fmt::underlying(site.action)];
}

std::string faultOf(const Finding& finding) {
  const CheckSite& site = *finding.site;
  const uint64_t bytes = finding.access.bytes;
  const std::string access =
      fmt::format("{} of {} byte{}", actionOf(site), bytes, bytes == 1 ? "" : "s");
  switch (finding.kind) {
    case Kind::outOfBounds: return "out-of-bounds " + access;
    case Kind::misaligned:
      return fmt::format("misaligned {}, which needs a multiple of {}", access, site.alignment);
    case Kind::readOnly: return access + " to read-only memory";
    case Kind::race: return "data race on this " + access;
    case Kind::unwritten: return access + " that nothing has written";
    case Kind::partialBarrier: break;
  }
  return "only part of the work-group reaches this barrier";
}

std::string circumstancesOf(const Finding& finding) {
  if (finding.kind == Kind::partialBarrier)
    return fmt::format("{} of the group's {} work-items came here", finding.arrivals,
                       finding.groupSize);
  constexpr const char* memories[] = {"private", "global", "constant", "local"};
  const CheckedAccess& access = finding.access;
  if (access.objectBytes == unknownExtent.bytes)
    return "the memory belongs to no buffer or variable that the driver knows";
  return fmt::format("at offset {} in '{}', which has {} bytes of {} memory", access.offset,
                     access.name, access.objectBytes, memories[fmt::underlying(access.memory)]);
}

Size3 coordinatesOf(uint64_t place, const Size3& size) {
  return {place % size[0], place / size[0] % size[1], place / size[0] / size[1]};
}

std::string globalIdOf(uint64_t item, const Launch& launch, bool hasGroups) {
  Size3 id = coordinatesOf(item, launch.globalSize);
  if (hasGroups) {
    const Size3& full = launch.enqueuedLocalSize;
    const uint64_t volume = full[0] * full[1] * full[2];
    const Size3 group = coordinatesOf(item / volume, launch.groupCount);
    Size3 size;
    for (unsigned d = 0; d < 3; ++d)
      size[d] = std::min(full[d], launch.globalSize[d] - group[d] * full[d]);
    id = coordinatesOf(item % volume, size);
    for (unsigned d = 0; d < 3; ++d) id[d] += group[d] * full[d];
  }
  for (unsigned d = 0; d < 3; ++d) id[d] += launch.globalOffset[d];
  return fmt::format("({})", fmt::join(id.begin(), id.begin() + launch.dimensions, ", "));
}

}  // namespace

void Findings::add(const Finding& finding) noexcept {
  const CheckSite& site = *finding.site;
  const std::scoped_lock lock(mutex_);
  try {
    const auto [entry, isNew] = all_.try_emplace(
        {site.file, site.line, site.column, finding.kind, site.writes(), finding.access.name},
        Folded{finding});
    Folded& folded = entry->second;
    folded.isRepeated |= finding.item != folded.first.item;
    if (finding.item < folded.first.item) folded.first = finding;
  } catch (const std::bad_alloc&) {
    isIncomplete_ = true;
  }
}

std::vector<Report> Findings::reports(const std::string& kernel, const Launch& launch,
                                      bool hasGroups) {
  const std::scoped_lock lock(mutex_);
  if (isIncomplete_) throw std::bad_alloc();
  std::vector<Report> reports;
  for (const auto& [key, folded] : all_) {
    const Finding& finding = folded.first;
    Report& report = reports.emplace_back(Report{
        .kind = reportKindOf(finding.kind),
        .kernel = kernel,
        .chain = chainOf(*finding.site),
        .message = faultOf(finding),
        .subject = finding.access.name ? finding.access.name : "",
        .details = {fmt::format("in kernel '{}', work-item {}{}", kernel,
                                globalIdOf(finding.item, launch, hasGroups),
                                folded.isRepeated ? " and others" : ""),
                    circumstancesOf(finding)},
    });
    if (const CheckSite* other = finding.otherSite)
      report.notes.push_back(
          {chainOf(*other),
           fmt::format("{} {} of work-item {}",
                       finding.kind == Kind::race ? "it conflicts with this" : "this is the",
                       actionOf(*other), globalIdOf(finding.otherItem, launch, hasGroups))});
  }
  return reports;
}

}  // namespace weft
