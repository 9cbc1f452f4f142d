"""Spends 0.6 s on each of two known lines, one of them on a thread. It needs no package."""

import ctypes
import threading
import time


class Étape:
    def work(self, seconds):
        end = time.time() + seconds
        while time.time() < end:
            self.total = sum(range(50000))  # in a method


def pieces(seconds):
    end = time.time() + seconds
    while time.time() < end:
        yield sum(range(50000))  # on a thread


ctypes.CDLL("libmpi.so.40", ctypes.RTLD_GLOBAL)
mpi = ctypes.CDLL(None)
mpi.MPI_Init(None, None)
Étape().work(0.6)
thread = threading.Thread(target=lambda: list(pieces(0.6)))
thread.start()
thread.join()
mpi.MPI_Finalize()
