#include "runtime/checks/findings.h"

#include <fmt/format.h>

#include "runtime/reports/suppressions.h"

namespace weft {
namespace {

CallChain chainOf(const CheckSite& innermost) {
  CallChain chain;
  for (const CheckSite* site = &innermost; site; site = site->caller) {
    std::string_view file = site->file;
    // Embedded headers lie in a folder that only the compiler sees.
    if (const size_t folder = file.find("<program>/"); folder != std::string_view::npos)
      file.remove_prefix(file.find('/', folder) + 1);
    chain.push_back(
        {std::string(file), site->line, site->column, site->function, site->text, site->fileText});
  }
  return chain;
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

// All but what names work-items. The note's message has a place for one.
Report Findings::reportOn(const Finding& finding) const {
  const FindingWords words = wordsFor(finding);
  Report report = {.kind = words.kind,
                   .severity = words.severity,
                   .kernel = kernel_,
                   .chain = chainOf(*finding.site),
                   .message = words.message,
                   .subject = finding.access.name ? finding.access.name : ""};
  if (!words.detail.empty()) report.details.push_back(words.detail);
  if (finding.otherSite) report.notes.push_back({chainOf(*finding.otherSite), words.note});
  return report;
}

bool Findings::isSuppressed(const Finding& finding) {
  const auto [entry, isNew] =
      areSuppressed_.try_emplace({finding.kind, finding.site, finding.otherSite});
  if (isNew) entry->second = weft::isSuppressed(reportOn(finding));
  return entry->second;
}

bool Findings::add(const Finding& finding) noexcept {
  const CheckSite& site = *finding.site;
  std::unique_lock lock(mutex_);
  try {
    const bool isSuppressed = this->isSuppressed(finding);
    const auto [entry, isNew] = all_.try_emplace({site.file, site.line, site.column, finding.kind,
                                                  site.writes(), finding.access.name, isSuppressed},
                                                 Folded{finding});
    Folded& folded = entry->second;
    folded.isRepeated |= finding.item != folded.first.item;
    if (finding.item < folded.first.item) folded.first = finding;
    lock.unlock();
    if (isNew) onNew_();
    return !isSuppressed;
  } catch (const std::bad_alloc&) {
    isIncomplete_ = true;
    return true;
  }
}

std::vector<Report> Findings::reports(const Launch& launch, bool hasGroups) {
  const std::scoped_lock lock(mutex_);
  if (isIncomplete_) throw std::bad_alloc();
  std::vector<Report> reports;
  for (const auto& [key, folded] : all_) {
    const Finding& finding = folded.first;
    Report& report = reports.emplace_back(reportOn(finding));
    report.details.insert(report.details.begin(),
                          fmt::format("in kernel '{}', work-item {}{}", kernel_,
                                      globalIdOf(finding.item, launch, hasGroups),
                                      folded.isRepeated ? " and others" : ""));
    for (Report::Note& note : report.notes)
      note.message =
          fmt::format(fmt::runtime(note.message), globalIdOf(finding.otherItem, launch, hasGroups));
  }
  return reports;
}

}  // namespace weft
