#include "runtime/checks/finding.h"

#include <CL/cl.h>
#include <fmt/format.h>

#include <bit>

#include "support/settings.h"

namespace weft {
namespace {

const char* actionOf(const CheckSite& site) {
  constexpr const char* names[] = {"call",  "read",         "volatile read", "atomic read",
                                   "write", "atomic write", "atomic update"};
  if (site.isAsyncCopy) return site.writes() ? "async copy's write" : "async copy's read";
  return names[fmt::underlying(site.action)];
}

std::string accessOf(const Finding& finding) {
  const uint64_t bytes = finding.access.bytes;
  return fmt::format("{} of {} byte{}", actionOf(*finding.site), bytes, bytes == 1 ? "" : "s");
}

std::string placeOf(const CheckedAccess& access) {
  constexpr const char* memories[] = {"private", "global", "constant", "local"};
  if (access.objectBytes == unknownExtent.bytes)
    return "the memory belongs to no buffer or variable that the driver knows";
  return fmt::format("at offset {} in '{}', which has {} bytes of {} memory", access.offset,
                     access.name, access.objectBytes, memories[fmt::underlying(access.memory)]);
}

std::string_view subjectOf(const CheckSite* site) {
  return site && site->subject ? site->subject : "";
}

// Such as " in 'tile'", or nothing if the site has no subject.
std::string named(std::string_view preposition, const CheckSite* site) {
  return subjectOf(site).empty() ? "" : fmt::format(" {} '{}'", preposition, site->subject);
}

std::string pixelOf(const FaultValues& axes) {
  std::vector<int32_t> place;
  std::vector<int64_t> size;
  for (const int64_t axis : axes) {
    if (axis == 0) continue;
    place.push_back(static_cast<int32_t>(axis));
    size.push_back(axis >> 32);
  }
  return fmt::format("at ({}) in an image of {}", fmt::join(place, ", "), fmt::join(size, "x"));
}

const char* channelsOf(int64_t type) {
  if (type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32) return "signed integers";
  if (type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32) return "unsigned integers";
  return "floating-point or normalized numbers";
}

FindingWords warning(ReportKind kind, std::string message, std::string detail = "") {
  return {kind, std::move(message), std::move(detail), "", Severity::warning};
}

}  // namespace

FindingWords wordsFor(const Finding& finding) {
  using Kind = ReportKind;
  using fmt::format;
  const CheckSite* site = finding.site;
  const CheckSite* other = finding.otherSite;
  const std::string_view subject = subjectOf(site);
  const auto [a, b, c] = finding.values;
  const auto ofAccess = [&](Kind kind, std::string message) {
    return FindingWords{
        kind, std::move(message), placeOf(finding.access),
        other ? format("it conflicts with this {} of work-item {{}}", actionOf(*other)) : ""};
  };
  const std::string arrivals =
      format("{} of the group's {} work-items came here", finding.arrivals, finding.groupSize);

  switch (finding.kind) {
    case Fault::outOfBounds:
      return ofAccess(Kind::outOfBounds, "out-of-bounds " + accessOf(finding));
    case Fault::misaligned:
      return ofAccess(Kind::misaligned, format("misaligned {}, which needs a multiple of {}",
                                               accessOf(finding), site->alignment));
    case Fault::readOnly:
      return ofAccess(Kind::readOnly, accessOf(finding) + " to read-only memory");
    case Fault::race: return ofAccess(Kind::race, "data race on this " + accessOf(finding));
    case Fault::aliasedRestrict:
      return ofAccess(Kind::aliasedRestrict,
                      format("'{}' and '{}' lead to the same bytes, which restrict forbids",
                             subject, subjectOf(other)));
    case Fault::copyInFlight:
      return ofAccess(Kind::asyncCopy,
                      accessOf(finding) + " before the async copy of them is waited for");
    case Fault::partialBarrier:
      return {Kind::barrier, "only part of the work-group reaches this barrier", arrivals,
              "this is the barrier of work-item {}"};
    case Fault::partialCopy:
      return {Kind::asyncCopy, format("only part of the work-group calls {}", subject),
              other ? "" : arrivals, "work-item {} makes this call instead"};
    case Fault::unequalCopy:
      return {Kind::asyncCopy,
              format("the work-items of a group give {} different arguments", subject)};
    case Fault::unwaitedCopy: return {Kind::asyncCopy, "this async copy is never waited for"};
    case Fault::invalidEvent:
      return {Kind::asyncCopy, format("{} gets an event that no async copy gave", subject)};
    case Fault::endlessLoop:
      return {Kind::hang, "this loop does not end",
              format("it has run for {} ms, the limit of WEFT_CHECK_TIMEOUT, so the launch is cut "
                     "short",
                     settings().checkTimeoutMilliseconds)};
    case Fault::innerBounds:
      return {Kind::outOfBounds, "out-of-bounds index into an inner array" + named("of", site),
              format("the index is {}, and the array has {} elements", a, b)};
    case Fault::vectorBounds:
      return {Kind::outOfBounds, "out-of-bounds index into a vector",
              format("the index is {}, and the vector has {} components", a, b)};
    case Fault::writeOnly:
      return {Kind::writeOnly, format("read{} a CL_MEM_WRITE_ONLY buffer",
                                      subject.empty() ? " of" : named("of", site) + ",")};
    case Fault::uninitialized:
      if (!other) return {Kind::uninitialized, format("an uninitialized value {}", subject)};
      return {Kind::uninitialized, "use of an uninitialized value, read here" + named("from", site),
              "", format("here it {}", subjectOf(other))};
    case Fault::partialSubGroup:
      return {Kind::subGroup, format("only part of the sub-group calls {}", subject),
              format("{} of its {} work-items came here", a, b)};
    case Fault::broadcastRange:
      return {c ? Kind::barrier : Kind::subGroup,
              format("{} names a work-item that is not there", subject),
              format("the id is {}, and the size is {}", a, b)};
    case Fault::broadcastSource:
      return {c ? Kind::barrier : Kind::subGroup,
              format("the work-items give {} different ids", subject),
              format("this one gives {}, and another {}", a, b)};
    case Fault::imageBounds:
      return {Kind::image, format("{} outside the image", subject), pixelOf(finding.values)};
    case Fault::imageType:
      return {Kind::image, format("{} on an image of {}", subject, channelsOf(a))};
    case Fault::imageSampler:
      return {Kind::image,
              a ? format("{} with integer coordinates needs CLK_NORMALIZED_COORDS_FALSE and "
                         "CLK_FILTER_NEAREST",
                         subject)
                : format("{} needs CLK_FILTER_NEAREST", subject)};
    case Fault::divisionByZero: return warning(Kind::divisionByZero, "integer division by zero");
    case Fault::signedOverflow:
      return warning(Kind::overflow, "signed integer overflow",
                     format("{} {} {} does not fit in {} bits", a, subject, b, c));
    case Fault::productRange:
      return warning(Kind::overflow, format("a factor of {} has more than 24 bits", subject),
                     format("the factors are {} and {}", a, b));
    case Fault::conversionRange:
      return warning(Kind::conversion, "out-of-range conversion to an integer",
                     format("{} does not fit in {} {} bits", std::bit_cast<double>(a), b,
                            c ? "signed" : "unsigned"));
    case Fault::newNan: break;
  }
  return warning(Kind::nan, "this operation makes a NaN of numbers");
}

}  // namespace weft
