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
        {{Term::scalarWork, 0.82},     {Term::scalarAccesses, 0.52}, {Term::scalarStalls, 0.74},
         {Term::scalarSpills, 0.97},   {Term::mispredictions, 1.25}, {Term::vectorLoops, 1.03},
         {Term::turns, 1.02},          {Term::uniformWork, 0.73},    {Term::arithmetic, 0.77},
         {Term::shuffles, 0.99},       {Term::runs, 0.75},           {Term::maskedRuns, 2.20},
         {Term::gathers, 0.90},        {Term::scatters, 0.82},       {Term::laneCalls, 1.35},
         {Term::masks, 1.01},          {Term::stalls, 0.94},         {Term::gatherStalls, 0.54},
         {Term::idleLanes, 0.91},      {Term::edges, 1.01},          {Term::shortEdges, 1.88},
         {Term::failedGuesses, 1.84},  {Term::spills, 1.69},         {Term::loopSpills, 1.00},
         {Term::divisions, 0.94},      {Term::sharedSums, 1.31},     {Term::packetStarts, 0.84},
         {Term::lines, 0.82},          {Term::jumps, 0.91},          {Term::aliasedJumps, 0.96},
         {Term::lostStreams, 1.14},    {Term::conflicts, 0.96},      {Term::storeConflicts, 1.16},
         {Term::privateOverflow, 1.05}}),
};

}  // namespace weft
