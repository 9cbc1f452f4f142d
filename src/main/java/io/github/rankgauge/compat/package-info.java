/**
 * What the two packages {@code mpi} share: calls that name any memory, a count and a datatype, put
 * in terms of the binding's typed buffers.
 */
package io.github.rankgauge.compat;
