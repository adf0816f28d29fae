#include "runtime/reports/report.h"

namespace weft {

std::span<const ReportKindInfo> allReportKinds() {
  using enum ReportKind;
  static constexpr ReportKindInfo kinds[] = {
      {outOfBounds, "out-of-bounds", "An access lies outside its buffer or variable"},
      {misaligned, "misaligned", "An address is no multiple of its type's alignment"},
      {readOnly, "read-only", "A kernel writes to read-only memory"},
      {race, "race", "Nothing orders two work-items that touch the same bytes"},
      {uninitialized, "uninitialized", "A kernel uses a value that nothing has written"},
      {barrier, "barrier", "A work-group does not agree on a barrier or a collective"},
      {writeOnly, "write-only", "A kernel reads a write-only buffer"},
      {aliasedRestrict, "restrict", "A restrict argument shares bytes that the kernel writes"},
      {subGroup, "sub-group", "A sub-group does not agree on a call of its functions"},
      {asyncCopy, "async-copy", "An async copy or its event is misused"},
      {image, "image", "An image gets coordinates, a type or a sampler that do not suit it"},
      {divisionByZero, "division-by-zero", "An integer is divided by zero"},
      {overflow, "overflow", "An integer is too large for its operation"},
      {conversion, "conversion", "A number is converted to an integer that cannot hold it"},
      {nan, "nan", "An operation on numbers gives a NaN"},
      {hang, "hang", "A loop does not end"},

      {failedCall, "failed-call", "An OpenCL call fails"},
      {useAfterRelease, "use-after-release", "A command uses memory that was released or freed"},
      {leak, "leak", "Objects are never released"},
      {mapped, "mapped", "A command uses memory that the host has mapped"},
      {unmappedSvm, "unmapped-svm", "The host writes coarse-grained SVM without mapping it"},
      {unmappedBuffer, "unmapped-buffer", "The host writes a buffer's memory without mapping it"},
      {changedSource, "changed-source", "The host changes the source of an unfinished transfer"},
      {unordered, "unordered", "No event orders two commands that use the same memory"},
      {gpuLimit, "gpu-limit", "A launch exceeds the limits of common GPUs"},
  };
  return kinds;
}

const ReportKindInfo& infoOf(ReportKind kind) {
  return *std::ranges::find(allReportKinds(), kind, &ReportKindInfo::kind);
}

}  // namespace weft
