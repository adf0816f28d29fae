// Each record is appended by one call, and no file stays open. So threads and processes need no
// lock, a fork repeats nothing, a crash loses nothing, and the application may close descriptors.
#include "compiler/instrument/profile_log.h"

#include <chrono>

#include "compiler/serialize.h"
#include "os/private_file.h"
#include "os/process.h"
#include "os/sampling.h"

namespace weft {
namespace {

// Starts every record, since no process knows that it is the first.
constexpr std::string_view magic = "WeftPrf3";

uint64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

ProfiledSpan::ProfiledSpan(ProfileRecord record) : record_(std::move(record)) {
  if (isProfiling()) record_.begin = now();
}

ProfiledSpan::~ProfiledSpan() {
  if (!isProfiling()) return;
  record_.duration = now() - record_.begin;
  record_.process = processId();
  record_.thread = threadId();
  try {
    if (record_.activity == Activity::launch) record_.samples = takeSamples();
    PrivateFile(settings().profileFile, PrivateFile::Mode::append, Links::follow)
        .write(std::string(magic) + serialize(record_));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the work matters more.
  }
}

std::vector<ProfileRecord> readProfile(std::string_view bytes) {
  require(bytes.empty() || bytes.starts_with(magic), CL_INVALID_VALUE,
          "the file was not written through WEFT_PROFILE by this release of Weft");
  std::vector<ProfileRecord> records;
  try {
    while (bytes.starts_with(magic)) {
      Reader reader(bytes.substr(magic.size()));
      records.push_back(reader.read<ProfileRecord>());
      bytes = reader.rest();
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a full disk cut the last record short.
  }
  return records;
}

}  // namespace weft
