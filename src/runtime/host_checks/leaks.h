// Counts what the application has yet to release, and reports that as the process exits.
#pragma once

namespace weft {

class Context;
class Counted;
struct Handle;

void noteHandedOut(Counted& object, const Handle& handle) noexcept;
void noteHandedOut(const void* allocation, const Context& context) noexcept;
// Of a Counted, or of an allocation.
void noteLastRelease(const void* object) noexcept;

}  // namespace weft
