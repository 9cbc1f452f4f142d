"""Finds eigenvalues. Rank 0 takes the small matrices, unless the argument is "even"."""

import sys
import time

import numpy
from mpi4py import MPI

import rankgauge


def largest(size: int) -> float:
    matrix = numpy.ones((size, size)) + numpy.diag(numpy.arange(size))
    values = numpy.linalg.eigvalsh(matrix)
    return float(values[-1])


world = MPI.COMM_WORLD
sizes = numpy.arange(40, 440)
if sys.argv[1:] == ["even"]:
    own = sizes[world.rank :: world.size]
else:
    own = numpy.array_split(sizes, world.size)[world.rank]
start = time.perf_counter()
with rankgauge.region("solve"):
    found = max(largest(size) for size in own)
works = world.allgather(time.perf_counter() - start)
if world.rank == 0:
    print(f"{max(works) - numpy.mean(works):.3f} s of uneven work")
