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
        {{Term::scalarWork, 0.82},   {Term::scalarAccesses, 0.46}, {Term::scalarStalls, 0.66},
         {Term::scalarSpills, 0.92}, {Term::mispredictions, 1.26}, {Term::vectorLoops, 1.03},
         {Term::turns, 1.00},        {Term::uniformWork, 0.78},    {Term::arithmetic, 0.71},
         {Term::shuffles, 1.06},     {Term::runs, 0.69},           {Term::maskedRuns, 2.72},
         {Term::gathers, 0.80},      {Term::scatters, 0.81},       {Term::laneCalls, 1.56},
         {Term::masks, 1.04},        {Term::stalls, 0.53},         {Term::idleLanes, 0.90},
         {Term::edges, 0.93},        {Term::shortEdges, 2.78},     {Term::failedGuesses, 1.61},
         {Term::spills, 1.39},       {Term::loopSpills, 0.99},     {Term::divisions, 0.92},
         {Term::sharedSums, 1.46},   {Term::packetStarts, 0.91},   {Term::lines, 0.73},
         {Term::jumps, 0.91},        {Term::aliasedJumps, 0.90},   {Term::lostStreams, 1.08},
         {Term::conflicts, 0.95},    {Term::storeConflicts, 1.27}, {Term::privateOverflow, 1.08}}),
};

}  // namespace weft
