package io.github.rankgauge.bench;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Bytes;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.PersistentRequest;
import io.github.rankgauge.mpi.Request;

/** The loops of bench/binding_loops.h as a program would write them. All but one use two ranks. */
record JavaLoops(Comm world, int rank) {
  void roundTrip(Bytes message, long times) {
    for (long time = 0; time < times; time++) {
      if (rank == 0) {
        world.send(message, 1, 0);
      }
      world.receive(message, 1 - rank, 0);
      if (rank == 1) {
        world.send(message, 0, 0);
      }
    }
  }

  void roundTrip(byte[] message, long times) {
    for (long time = 0; time < times; time++) {
      if (rank == 0) {
        world.send(Buffer.of(message), 1, 0);
      }
      world.receive(Buffer.of(message), 1 - rank, 0);
      if (rank == 1) {
        world.send(Buffer.of(message), 0, 0);
      }
    }
  }

  void exchange(Bytes first, Bytes second, long times) {
    for (long time = 0; time < times; time++) {
      Request.awaitAll(
          world.startReceive(time % 2 == 0 ? second : first, 1 - rank, 0),
          world.startSend(time % 2 == 0 ? first : second, 1 - rank, 0));
    }
  }

  void stream(Bytes[] messages, Bytes answer, long times) {
    Request[] requests = new Request[messages.length];
    for (long time = 0; time < times; time++) {
      for (int slot = 0; slot < messages.length; slot++) {
        requests[slot] =
            rank == 0
                ? world.startSend(messages[slot], 1, 0)
                : world.startReceive(messages[slot], 0, 0);
      }
      endWindow(requests, answer);
    }
  }

  PersistentRequest prepare(Bytes message) {
    return rank == 0 ? world.prepareSend(message, 1, 0) : world.prepareReceive(message, 0, 0);
  }

  void stream(PersistentRequest[] requests, Bytes answer, long times) {
    for (long time = 0; time < times; time++) {
      PersistentRequest.startAll(requests);
      endWindow(requests, answer);
    }
  }

  void allReduce(Doubles own, Doubles sum, long times) {
    for (long time = 0; time < times; time++) {
      world.allReduce(own, sum, Op.SUM);
    }
  }

  void allReduce(double[] own, double[] sum, long times) {
    for (long time = 0; time < times; time++) {
      world.allReduce(Buffer.of(own), Buffer.of(sum), Op.SUM);
    }
  }

  private void endWindow(Request[] requests, Bytes answer) {
    Request.awaitAll(requests);
    if (rank == 0) {
      world.receive(answer, 1, 0);
    } else {
      world.send(answer, 0, 0);
    }
  }
}
