// Enters communicators and datatypes into the match table, with local calls only.
#pragma once

#include "abi/family.h"
#include "recorder/interface.h"

namespace rankgauge {

// Once MPI_Init has returned, which may be after a session has begun.
void addWorld();
// Each session has a thread level of its own, so the table then takes its lock.
void expectThreads();

// A communicator's id follows from how it was made, which all of its members know alike. `like` has
// its groups, and is `made` itself unless that cannot be used yet.
void addMadeByCollective(MPI_Comm made, MPI_Comm like, const Operation& collective);
// For a call that only the new communicator's members make.
void addMadeByMembers(MPI_Comm made, int tag);

void noteName(MPI_Comm comm, const char* name);
void noteSize(MPI_Datatype type);

}  // namespace rankgauge
