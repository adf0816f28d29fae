// What checked mode has found, in a kernel or in a call of the host, as plain data.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace weft {

// Each has a row in report.cpp, and in docs/debugging.md.
enum class ReportKind {
  outOfBounds,
  misaligned,
  readOnly,
  race,
  uninitialized,
  barrier,
  writeOnly,
  aliasedRestrict,
  subGroup,
  asyncCopy,
  image,
  divisionByZero,
  overflow,
  conversion,
  nan,
  hang,
  // The host's calls.
  failedCall,
  useAfterRelease,
  leak,
  mapped,
  unmappedSvm,
  unmappedBuffer,
  changedSource,
  unordered,
  gpuLimit,
};

struct ReportKindInfo {
  ReportKind kind;
  std::string_view name;  // As suppressions and SARIF spell it.
  std::string_view summary;
};

std::span<const ReportKindInfo> allReportKinds();
const ReportKindInfo& infoOf(ReportKind kind);

enum class Severity { error, warning };

struct SourcePosition {
  std::string file;  // Empty if the program has no line information.
  uint32_t line = 0;
  uint32_t column = 0;
  std::string function;  // That which the position lies in, if known.
  std::string lineText;  // Empty if the source is not at hand.
  std::string fileText;  // Only of source that is in no file, so that a copy can be saved.
};

// A position, and then those of the calls that led there, outwards.
using CallChain = std::vector<SourcePosition>;

struct Report {
  // Another place that has a part in the fault.
  struct Note {
    CallChain chain;
    std::string message;
  };

  ReportKind kind;
  Severity severity = Severity::error;
  std::string kernel;  // Empty if none is concerned.
  std::string call;    // The OpenCL function, if the fault is the host's.
  CallChain chain;     // Empty if the fault is the host's.
  // Reports that agree in all the above and in these two are the same, and only one is sent.
  std::string message;
  std::string subject;  // Not shown. Such as the name of a buffer.
  // Lines for what may differ each time, such as the work-item and the offset.
  std::vector<std::string> details;
  std::vector<Note> notes;
};

}  // namespace weft
