// A core with AVX-512. The weights were fitted on AMD's Zen 5.
#include "compiler/plan/machine.h"

namespace weft {

constinit const Machine avx512Machine = {
    .level = CpuLevel::avx512,
    .hasMasks = true,
    .caches = {.bytes = 48 << 10, .ways = 12, .crowdedSet = 20},
    .costs = {.simple = {0.35, 2},
              .multiplyLong = {1, 6},
              .rotate = {0.35, 2},
              .gatherLatency = 60},
    .weights = weightsOf(
        {{Term::scalarWork, 0.83},     {Term::scalarAccesses, 0.46}, {Term::scalarStalls, 0.67},
         {Term::scalarSpills, 0.93},   {Term::mispredictions, 1.23}, {Term::vectorLoops, 1.05},
         {Term::turns, 1.03},          {Term::uniformWork, 0.75},    {Term::arithmetic, 0.76},
         {Term::shuffles, 1.04},       {Term::runs, 0.68},           {Term::maskedRuns, 2.77},
         {Term::gathers, 0.80},        {Term::scatters, 0.82},       {Term::laneCalls, 1.56},
         {Term::masks, 1.01},          {Term::stalls, 0.90},         {Term::gatherStalls, 0.42},
         {Term::idleLanes, 0.88},      {Term::edges, 0.98},          {Term::shortEdges, 2.74},
         {Term::failedGuesses, 1.86},  {Term::spills, 1.59},         {Term::loopSpills, 1.02},
         {Term::divisions, 0.92},      {Term::sharedSums, 1.45},     {Term::packetStarts, 0.90},
         {Term::lines, 0.72},          {Term::jumps, 0.89},          {Term::aliasedJumps, 0.90},
         {Term::lostStreams, 1.11},    {Term::conflicts, 0.92},      {Term::storeConflicts, 1.26},
         {Term::privateOverflow, 1.10}}),
};

}  // namespace weft
