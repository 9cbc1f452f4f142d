/**
 * The API of mpiJava 1.2 as MPJ Express has it, on Rankgauge's binding. Each method is the MPI
 * function of its name. Offsets, displacements and extents count an array's elements.
 */
package mpi;
