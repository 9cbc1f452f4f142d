/**
 * The API of Open MPI's Java bindings, on Rankgauge's binding. Each method is the MPI function of
 * its name, and is documented with that function.
 */
package mpi;
