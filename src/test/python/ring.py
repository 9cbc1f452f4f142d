"""Passes a counter between the ranks; Python opens its MPI late and privately."""

from mpi4py import MPI

world = MPI.COMM_WORLD
after, before = (world.rank + 1) % world.size, (world.rank - 1) % world.size
token = bytearray([world.rank])
for _ in range(101):
    world.Sendrecv_replace(token, dest=after, source=before)
world.Barrier()
if world.rank == 0:
    print("token", token[0])
