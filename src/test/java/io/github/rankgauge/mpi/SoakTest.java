package io.github.rankgauge.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rankgauge.memory.Buffer;
import io.github.rankgauge.memory.Datatype;
import io.github.rankgauge.memory.Doubles;
import io.github.rankgauge.memory.Memory;
import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("full")
class SoakTest {
  private static final int STAGES = 20;
  private static final int OPERATIONS_PER_STAGE = 500_000;
  private static final long MIB = 1 << 20;

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("io.github.rankgauge.testing.Site#forSlowTests")
  void tenMillionOperationsLeakNothingAndMisuseNoJni(Site site) throws Exception {
    // The heap is all resident from the start, so that any growth is native.
    List<String> options = List.of("-Xcheck:jni", "-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch");
    List<String> java =
        Job.jvm(options, "-cp", System.getProperty("java.class.path"), getClass().getName());
    Job.Result result = Job.in(folder, site.launch(2), java).run().succeeded();
    assertThat(result.out() + result.err()).doesNotContainIgnoringCase("warning");
    List<Long> resident = result.out().lines().map(Long::valueOf).toList();
    System.out.println(
        site + ", resident MiB: " + resident.stream().map(bytes -> bytes / MIB).toList());
    assertThat(resident).hasSize(STAGES);
    assertThat(resident.get(STAGES - 1) - resident.get(STAGES / 4)).isLessThan(16 * MIB);
  }

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          Random random = new Random(11);
          Doubles own = Memory.host().doubles(2048);
          Doubles other = Memory.host().doubles(2048);
          for (int stage = 0; stage < STAGES; stage++) {
            for (int i = 1; i <= OPERATIONS_PER_STAGE; i++) {
              operate(mpi.world(), random, own, other);
              if (i % 50_000 == 0) {
                System.gc();
              }
            }
            if (mpi.world().rank() == 0) {
              System.out.println(
                  4096
                      * Long.parseLong(
                          Files.readString(Path.of("/proc/self/statm")).split(" ", 3)[1]));
            }
          }
        });
  }

  private static void operate(Comm world, Random random, Doubles own, Doubles other) {
    int peer = 1 - world.rank();
    double value = random.nextInt(1000);
    int count = random.nextInt(100) == 0 ? 2048 : 4;
    Doubles sent = own.slice(0, count);
    Doubles received = other.slice(0, count);
    sent.set(0, value);
    switch (random.nextInt(100) == 0 ? 6 + random.nextInt(6) : random.nextInt(6)) {
      case 0 -> world.sendReceive(sent, peer, received, peer, 0);
      case 1 -> world.allReduce(sent, received, Op.MAX);
      case 2 ->
          Request.awaitAll(world.startReceive(received, peer, 0), world.startSend(sent, peer, 0));
      case 3 -> world.startAllReduce(Buffer.of(new double[] {value}), received, Op.MIN).await();
      case 4 -> world.allGather(sent.slice(0, 1), received);
      case 5 -> {
        world.startSend(Buffer.of(new double[] {value}), peer, 0);
        world.matchedProbe(peer, 0).receive(received);
      }
      case 6 -> world.allReduce(sent, received, Op.ofDoubles(Math::max));
      case 7 ->
          world.sendReceive(sent.as(Datatype.DOUBLE.vector(2, 1, 2)), peer, received, peer, 0);
      case 8 -> world.allGatherV(sent.slice(0, 1), received, Blocks.of(1, 1));
      case 9 -> {
        try (Comm copy = world.duplicate()) {
          copy.allReduce(sent, received, Op.MAX);
        }
      }
      case 10 -> {
        try (PersistentRequest receive = world.prepareReceive(received, peer, 0).start()) {
          world.send(sent, peer, 0);
          receive.await();
        }
      }
      default -> {
        Doubles dropped = Memory.host().doubles(count);
        dropped.set(0, value);
        world.startSend(dropped, peer, 0);
        world.receive(received, peer, 0);
      }
    }
    if (received.get(0) != value) {
      throw new AssertionError(received + " should begin with " + value);
    }
  }
}
