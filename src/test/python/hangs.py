"""Hangs by the case that its argument names. Tests find the lines by their comments."""

import os
import sys
import threading
import time

import numpy
from mpi4py import MPI

world = MPI.COMM_WORLD
other = 1 - world.rank
case = sys.argv[1]

# BLAS now has threads, which stay idle.
matrix = numpy.ones((300, 300))
world.allreduce((matrix @ matrix).sum())


def send_late():
    while not os.path.exists("go"):
        time.sleep(0.1)  # sleep
    world.send("late", other, 7)


def spin():
    while not os.path.exists("go"):
        sum(range(10000000))  # spin


if case == "tag" and world.rank == 0:
    world.recv(source=1, tag=7)  # receive
elif case == "tag":
    world.ssend("wrong", 0, 8)  # send
elif case == "late-thread":
    if world.rank == 1:
        threading.Thread(target=send_late).start()
    world.recv(source=other, tag=7)  # cycle
    if world.rank == 0:
        world.send("answer", 1, 7)
elif case == "computes":
    if world.rank == 1:
        spin()
    world.Barrier()  # barrier
