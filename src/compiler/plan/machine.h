// A kind of core, as the cost model sees it. Each has a file in machines/, which gives what differs
// from the figures here. Times are in cycles.
#pragma once

#include "compiler/plan/terms.h"
#include "support/cpu_level.h"

namespace weft {

struct Cost {
  float cycles = 0;  // By throughput.
  float latency = 0;
  Term term = Term::arithmetic;
};

// Each on one register.
struct OperationTable {
  Cost scalarSimple = {0.35, 1};
  Cost simple = {0.35, 1};
  Cost floating = {0.5, 4.5};
  Cost select = {0.5, 1.5};
  Cost convert = {0.8, 4};
  Cost address = {0.15, 0};
  Cost scalarResize = {0.1, 0};
  Cost shuffle = {0.7, 2, Term::shuffles};
  Cost load = {0.45, 6};
  Cost store = {1, 0};
  Cost scalarMultiply = {0.7, 3};
  Cost multiply = {1, 6};
  Cost multiplyLong = {3.5, 9};
  Cost rotate = {1, 2};
  Cost countBits = {4, 10};
  Cost divideByConstant = {3, 12};
  Cost divideInteger = {5, 22, Term::divisions};
  Cost divideFloat = {3.5, 11, Term::divisions};
  Cost divideDouble = {5, 14, Term::divisions};
  Cost rootFloat = {5, 14, Term::divisions};
  Cost rootDouble = {8, 20, Term::divisions};
  Cost reciprocalEstimate = {1, 4};
  Cost mathCall = {30, 80};
  Cost otherCall = {2, 6};
  float atomic = 2.5;
  float branch = 0.5;
  float misprediction = 15;
  // For each lane of a scattered access: loading from a regular address or from any, and what a
  // store adds.
  float regularLane = 0.9;
  float gatheredLane = 1.4;
  float scatteredLane = 0.6;
  float gatherLatency = 20;
  float updatedLane = 1.5;  // Of an atomic update of local memory.
  float windows = 10;       // For a register of lanes, with their test.
};

// Of the first level of cache, and of the prefetcher that fills it.
struct Caches {
  unsigned bytes = 32 << 10;
  unsigned ways = 8;
  // Beyond this many lines in one set, the second level no longer hides the misses.
  unsigned crowdedSet = 16;
  unsigned streams = 16;
  float lineCycles = 2;  // For a line that was prefetched.
  float missCycles = 4;  // For one that was not, while other misses overlap with it.
  float runCycles = 8;   // For taking up a run through memory after one through another place.
};

struct Machine {
  CpuLevel level;  // Which also gives the size and number of its registers.
  // It has registers for masks, and masked accesses to elements of any size.
  bool hasMasks = false;
  unsigned scalarRegisters = 15;
  // How much work a core looks past a waiting instruction for something else to do.
  float window = 22;
  Caches caches{};
  OperationTable costs{};
  // From bench/fit-model.
  Terms weights = weightsOf({});
};

extern const Machine avx512Machine;
extern const Machine avx2Machine;
extern const Machine sse42Machine;
extern const Machine neonMachine;

inline const Machine& machineFor(CpuLevel level) {
  switch (level) {
    case CpuLevel::avx512: return avx512Machine;
    case CpuLevel::avx2: return avx2Machine;
    case CpuLevel::neon: return neonMachine;
    default: return sse42Machine;
  }
}

}  // namespace weft
