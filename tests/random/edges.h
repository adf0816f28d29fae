// Generates code at the edge of what an optimisation assumes. Each function adds arguments or
// memory of its own, so the scope must be in the kernel itself.
#pragma once

#include "random/scope.h"

namespace weft::random {

// Variables of the group that one work-item at a time owns. It needs scope.canWait().
void addOwnedVariable(Scope& scope, Block& block);

// Vectors whose components belong to different work-items.
void addComponentStores(Scope& scope, Block& block);

// Conversions to integers of numbers that may not fit.
void addEdgeConversions(Scope& scope, Block& block);

// Memory that is written as one type and read as another.
void addPunning(Scope& scope, Block& block);

// Data handed over by release and acquire. These need a local size, and every work-item must come
// to them exactly once.
void addSubGroupWait(Scope& scope, Block& block);
void addGroupWait(Scope& scope, Block& block);

// Indices that pass 2^31, 2^32 or another edge of their type between two work-items.
void addWrapping(Scope& scope, Block& block);

// Stores that bypass the caches, if WEFT_STREAM_SIZE is small enough.
void addStreamedOutputs(Scope& scope, Block& block);

// Loops down the columns of a table, which are cut if WEFT_STREAM_SIZE is small enough.
void addColumnWalks(Scope& scope, Block& block);

// Tiles of an image that the group copies to local memory, up to its borders and across them.
void addTiles(Scope& scope, Block& block);

// Local arrays of vectors that a loop sweeps, which may be kept as planes.
void addVectorTiles(Scope& scope, Block& block);
// Loops along a row that the work-item owns, which scalar plans vectorise.
void addOwnRows(Scope& scope, Block& block);

void addImageAccess(Scope& scope, Block& block);

}  // namespace weft::random
