"""The mpi4py side of scripts/bench-objects. It prints the median microseconds of one way."""

import dataclasses
import statistics
import time

import numpy
from mpi4py import MPI

world = MPI.COMM_WORLD
rank = world.rank


@dataclasses.dataclass
class Particle:
    id: int
    x: float
    y: float


def measure(name, first, repeats):
    value = first
    micros = []
    for _ in range(60):
        start = time.perf_counter()
        for _ in range(repeats):
            if rank == 0:
                world.send(value, 1, 0)
            value = world.recv(None, 1 - rank, 0)
            if rank == 1:
                world.send(value, 0, 0)
        micros.append((time.perf_counter() - start) * 5e5 / repeats)
    assert value is not first and numpy.all(value == first)
    if rank == 0:
        print(name, statistics.median(micros[30:]))


measure("string", "a short string", 5000)
measure("array", numpy.arange(1 << 17, dtype=float), 50)
measure("records", [Particle(i, i * 0.5, i * 0.25) for i in range(1000)], 10)
measure("tuples", [(i, i * 0.5, i * 0.25) for i in range(1000)], 50)
