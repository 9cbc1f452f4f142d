/** MPI at the speed of C. */
package io.github.rankgauge.mpi;
