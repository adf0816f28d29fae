#include "runtime/reports/check_record.h"

#include "compiler/serialize.h"
#include "os/private_file.h"
#include "support/settings.h"

namespace weft {

std::string identityOf(const Report& report, bool isSuppressed) {
  std::string identity = serialize(report.kind, report.kernel, report.call, report.message,
                                   report.subject, isSuppressed);
  for (const SourcePosition& position : report.chain)
    identity += serialize(position.file, position.line, position.column, position.lineText);
  return identity;
}

void appendRecord(const CheckRecord& record) {
  if (const std::string& path = settings().reports.records; !path.empty())
    PrivateFile(path, PrivateFile::Mode::append, Links::follow).write(serialize(record));
}

std::vector<CheckRecord> readRecords(std::string_view bytes) {
  std::vector<CheckRecord> records;
  try {
    for (Reader reader(bytes); !reader.rest().empty();)
      records.push_back(reader.read<CheckRecord>());
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a full disk cut the last record short.
  }
  return records;
}

}  // namespace weft
