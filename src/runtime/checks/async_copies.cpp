#include "runtime/checks/async_copies.h"

#include <utility>

namespace weft {
namespace {

// Every access is compared with them all, and a strided copy has one for each element.
constexpr size_t mostRanges = 16;

}  // namespace

void AsyncCopies::startGroup(size_t size) {
  close();
  groupSize_ = size;
}

void AsyncCopies::report(const Finding& finding) {
  if (!std::exchange(isLost_, true)) findings_.add(finding);
}

void AsyncCopies::close() {
  for (const Call& call : calls_)
    if (call.arrivals != groupSize_)
      report({.kind = Fault::partialCopy,
              .site = call.site,
              .item = call.item,
              .arrivals = call.arrivals,
              .groupSize = groupSize_});
  for (const Call& call : calls_)
    if (call.isOpen) report({Fault::unwaitedCopy, call.site, call.item});
  calls_.clear();
  counts_.clear();
  inFlight_.clear();
  isLost_ = false;
}

AsyncCopies::Call& AsyncCopies::join(const CheckVisit& visit, uint64_t digest, uint64_t event) {
  counts_.resize(groupSize_);
  const size_t number = counts_[visit.inGroup]++;
  if (number == calls_.size()) calls_.push_back({visit.site, visit.item(), digest, event});
  Call& call = calls_[number];
  ++call.arrivals;
  if (call.site != visit.site)
    report({Fault::partialCopy, call.site, call.item, {}, visit.site, visit.item()});
  else if (call.digest != digest || (event != 0 && call.event != event))
    report({Fault::unequalCopy, call.site, visit.item()});
  return call;
}

uint64_t AsyncCopies::start(const CheckVisit& visit, uint64_t digest, uint64_t event) {
  if (event != 0 && !isEvent(event)) {
    report({Fault::invalidEvent, visit.site, visit.item()});
    event = 0;
  }
  Call& call = join(visit, digest, event);
  if (call.arrivals == 1) {
    if (event == 0) call.event = calls_.size();
    calls_[call.event - 1].isOpen = true;
  }
  return call.event;
}

void AsyncCopies::await(const CheckVisit& visit, uint64_t event) {
  if (!isEvent(event)) return report({Fault::invalidEvent, visit.site, visit.item()});
  if (join(visit, 0, event).arrivals != 1) return;
  calls_[event - 1].isOpen = false;
  std::erase_if(inFlight_, [&](const Range& range) { return range.event == event; });
}

bool AsyncCopies::allow(const CheckVisit& visit, const CheckedAccess& access) {
  const CheckSite& site = *visit.site;
  const uintptr_t end = access.address + access.bytes;
  if (isLost_ || access.bytes == 0) return true;
  if (site.isAsyncCopy) {
    const uint64_t event = calls_[counts_[visit.inGroup] - 1].event;
    if (inFlight_.size() < mostRanges && isEvent(event) && calls_[event - 1].isOpen)
      inFlight_.push_back({&site, event, access.address, end});
    return true;
  }
  for (const Range& range : inFlight_)
    if (access.address < range.end && range.begin < end &&
        (site.writes() || range.site->writes())) {
      findings_.add({Fault::copyInFlight, &site, visit.item(), access, range.site, visit.first});
      return false;
    }
  return true;
}

}  // namespace weft
