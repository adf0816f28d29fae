// What each system tells of the machine, from which cpu_topology.h is put together.
#pragma once

#include "os/cpu_topology.h"

namespace weft {

// Never empty.
Cpus permittedCpus();

// The CPUs that share a domain with this one. Empty if it is in none.
CpuMask sharersOf(unsigned cpu, CpuDomain domain);

// Fills in all that follows `cpus` and `nodes`. What the system hides stays zero or empty.
void describeMachine(CpuTopology& topology);

}  // namespace weft
