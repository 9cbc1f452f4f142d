/** Collectives that choose among algorithms, and bypass MPI within a node. */
package io.github.rankgauge.collectives;
