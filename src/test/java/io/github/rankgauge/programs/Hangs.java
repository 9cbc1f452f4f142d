package io.github.rankgauge.programs;

import io.github.rankgauge.collectives.Collectives;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import io.github.rankgauge.mpi.Op;
import io.github.rankgauge.mpi.Request;
import io.github.rankgauge.mpi.ThreadLevel;
import io.github.rankgauge.threads.Team;
import java.io.File;
import java.util.concurrent.locks.LockSupport;

/** Hangs by the case that its argument names. Tests find the lines by their comments. */
public final class Hangs {
  private static final File GO = new File("go");

  private Hangs() {}

  public static void main(String[] arguments) {
    String name = arguments[0];
    Mpi.run(
        name.contains("thread") ? ThreadLevel.MULTIPLE : ThreadLevel.FUNNELED,
        mpi -> {
          Comm world = mpi.world();
          Doubles values = Memory.host().doubles(1 << 17);
          switch (name) {
            case "tag" -> tag(world, values);
            case "collectives" -> collectives(world, values);
            case "team" -> team(world);
            case "team-thread" -> teamThread(world, values);
            case "child-thread" -> childThread(world, values);
            default -> lateThread(world, values);
          }
        });
  }

  private static void tag(Comm world, Doubles values) {
    if (world.rank() == 0) {
      Request.awaitAll(world.startReceive(values, 1, 7)); // await
    } else {
      world.send(values, 0, 8); // send
    }
  }

  private static void collectives(Comm world, Doubles values) {
    Collectives fast = Collectives.on(world);
    fast.barrier();
    if (world.rank() == 0) {
      fast.allReduce(values.slice(0, 1), Op.SUM); // allreduce
    }
    world.barrier(); // barrier
  }

  private static void team(Comm world) {
    try (Team team = Team.of(2)) {
      team.run(
          member -> {
            while (member == 1 && world.rank() == 1 && !GO.exists()) {
              Thread.sleep(1000); // member
            }
            team.barrier();
            if (member == 0) {
              world.barrier(); // leader
            }
          });
    } catch (InterruptedException never) {
      throw new IllegalStateException(never);
    }
  }

  private static void teamThread(Comm world, Doubles values) {
    Team team = Team.of(3);
    team.run(
        member -> {
          if (member == 1) {
            world.receive(values, 1 - world.rank(), 7); // worker
          }
          team.barrier();
        });
  }

  private static void childThread(Comm world, Doubles values) throws Exception {
    Process child = new ProcessBuilder("sh", "-c", "until [ -e go ]; do sleep 1; done").start();
    Thread late =
        new Thread(
            () -> {
              child.onExit().join();
              world.send(Memory.host().doubles(1), 1 - world.rank(), 7);
            });
    late.start();
    world.receive(values, 1 - world.rank(), 7);
    late.join();
  }

  private static void lateThread(Comm world, Doubles values) throws Exception {
    Thread late =
        new Thread(
            () -> {
              while (world.rank() == 1 && !GO.exists()) {
                LockSupport.parkNanos(1_000_000_000); // late
              }
              if (world.rank() == 1) {
                world.send(Memory.host().doubles(1), 0, 7);
              }
            });
    late.start();
    world.receive(values, 1 - world.rank(), 7); // cycle
    if (world.rank() == 0) {
      world.send(values, 1, 7);
    }
    late.join();
  }
}
