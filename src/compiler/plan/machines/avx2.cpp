// A core with AVX2. The weights were fitted on AMD's Zen 5, held to that level, with --pull 5.
#include "compiler/plan/machine.h"

namespace weft {

constinit const Machine avx2Machine = {
    .level = CpuLevel::avx2,
    .weights = weightsOf(
        {{Term::scalarWork, 0.83},     {Term::scalarAccesses, 0.67}, {Term::scalarStalls, 0.83},
         {Term::scalarSpills, 0.94},   {Term::mispredictions, 1.19}, {Term::vectorLoops, 0.97},
         {Term::turns, 1.14},          {Term::uniformWork, 0.73},    {Term::arithmetic, 0.88},
         {Term::shuffles, 0.95},       {Term::runs, 0.93},           {Term::maskedRuns, 1.01},
         {Term::gathers, 0.98},        {Term::scatters, 0.93},       {Term::laneCalls, 1.11},
         {Term::masks, 1.03},          {Term::stalls, 1.02},         {Term::gatherStalls, 0.82},
         {Term::idleLanes, 0.98},      {Term::edges, 1.07},          {Term::shortEdges, 1.25},
         {Term::failedGuesses, 1.21},  {Term::spills, 1.55},         {Term::loopSpills, 1.52},
         {Term::divisions, 0.99},      {Term::sharedSums, 1.34},     {Term::packetStarts, 0.93},
         {Term::lines, 0.83},          {Term::jumps, 0.99},          {Term::aliasedJumps, 0.89},
         {Term::lostStreams, 1.07},    {Term::conflicts, 1.02},      {Term::storeConflicts, 0.98},
         {Term::privateOverflow, 1.00}}),
};

}  // namespace weft
