#include "runtime/host_checks/command_trace.h"

#include "os/fork_delay.h"
#include "runtime/host_checks/host_report.h"

namespace weft {
namespace {

using Use = Operand::Use;

struct Piece {
  Footprint area;
  Use use;
};

// Empty for an image, and for an argument that the kernel at most reads, which is not followed.
std::vector<Piece> piecesOf(const Operand& operand) {
  if (!operand.isArgument) return {{operand.area, operand.mayWrite ? Use::write : Use::read}};
  std::vector<Piece> pieces;
  for (const Use use : {Use::read, Use::write, Use::atomic})
    if (const auto [first, last] = operand.touched[static_cast<size_t>(use)]; first <= last)
      pieces.push_back(
          {Footprint::ofRange(reinterpret_cast<std::byte*>(first), last - first + 1), use});
  return pieces;
}

// With an argument that is only known to be read, or to be written. A pipeline may move one part
// of a buffer while a kernel works on another, so the piece has to cover most of it.
bool conflictsUnseen(const Piece& piece, const Operand& argument, bool isStrict) {
  if (piece.use == Use::read && !argument.isWriteOnlyImage) return false;
  const auto [x, y, z] = piece.area.region;
  return piece.area.overlaps(argument.area) &&
         (isStrict || x * y * z > argument.area.extent() / 4 * 3);
}

}  // namespace

// The kernels that a launch enqueues add theirs, from any thread.
void Operand::noteTouched(Use use, std::pair<uintptr_t, uintptr_t> addresses) {
  static BriefMutex mutex;
  const std::scoped_lock lock(mutex);
  Span& span = touched[static_cast<size_t>(use)];
  span = {std::min(span.first, addresses.first), std::max(span.last, addresses.second)};
}

std::string CommandTrace::noun() const {
  return kernel.empty() ? "the command" : fmt::format("kernel '{}'", kernel);
}

Report CommandTrace::report(ReportKind kind, std::string message) const {
  return reportOn(site, kind, std::move(message), kernel);
}

bool conflict(const Operand& a, const Operand& b, bool isStrict) {
  if (!a.overlaps(b)) return false;
  const std::vector<Piece> ofA = piecesOf(a);
  const std::vector<Piece> ofB = piecesOf(b);
  if (ofA.empty() && ofB.empty()) return a.isWriteOnlyImage != b.isWriteOnlyImage;
  if (ofA.empty() || ofB.empty())
    return std::ranges::any_of(ofA.empty() ? ofB : ofA, [&](const Piece& piece) {
      return conflictsUnseen(piece, ofA.empty() ? a : b, isStrict);
    });
  for (const Piece& first : ofA)
    for (const Piece& second : ofB)
      if ((first.use != second.use || first.use == Use::write) && first.area.overlaps(second.area))
        return true;
  return false;
}

}  // namespace weft
