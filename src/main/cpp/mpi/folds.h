// The fold as MPI operators.
#pragma once

#include "mpi/family.h"
#include "recorder/fold.h"

namespace rankgauge {

template <class Record>
void foldEach(void* earlier, void* later, int* count, MPI_Datatype* /*type*/) {
  for (int i = 0; i < *count; ++i) {
    fold(static_cast<const Record*>(earlier)[i], static_cast<Record*>(later)[i]);
  }
}

inline int createNodeFold(MPI_Op* op) { return PMPI_Op_create(foldEach<NodeRecord>, 0, op); }

inline int createApplicationFold(MPI_Op* op) { return PMPI_Op_create(foldEach<Totals>, 1, op); }

}  // namespace rankgauge
