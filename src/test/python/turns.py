"""Two ranks are late in turn, and the other one polls, with sleeps, until the message comes."""

import time

from mpi4py import MPI

world = MPI.COMM_WORLD
for step in range(100):
    end = time.perf_counter() + (0.009 if step % 2 == world.rank else 0.003)
    while time.perf_counter() < end:
        pass
    world.send(step, dest=1 - world.rank)
    while not world.iprobe(source=1 - world.rank):  # waits here
        time.sleep(0.0001)
    assert world.recv(source=1 - world.rank) == step
