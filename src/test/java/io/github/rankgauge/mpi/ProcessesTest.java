package io.github.rankgauge.mpi;

import static io.github.rankgauge.mpi.EveryCollectiveTest.fails;
import static io.github.rankgauge.mpi.EveryCollectiveTest.misused;
import static io.github.rankgauge.mpi.EveryCollectiveTest.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.testing.Job;
import io.github.rankgauge.testing.Site;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Over UCX, which is all that Debian's build has, MPICH lacks these calls and must say so. */
class ProcessesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("sites")
  void spawnConnectAndAccept(Site site) throws Exception {
    List<String> launch =
        site.isOpenMpi()
            ? site.launch(2, "--mca", "btl", "self,vader,tcp", "--mca", "btl_tcp_if_include", "lo")
            : site.launch(
                2,
                site == Site.MPICH_5 ? List.of("-genv", "MPIR_CVAR_CH4_NETMOD", "ofi") : List.of());
    Job.Result result = Job.in(folder, launch, Job.java(getClass(), "parent")).run().succeeded();
    assertThat(result.out()).contains(site == Site.MPICH_4 ? "unsupported" : "spawned");
  }

  static Stream<Site> sites() {
    return Site.all().stream().filter(site -> site != Site.INTEL_MPI && site != Site.MVAPICH);
  }

  public static void main(String[] arguments) {
    Mpi.run(
        mpi -> {
          if (arguments[0].equals("parent")) {
            assertThat(mpi.parent()).isEmpty();
            misuse(mpi);
            try {
              spawn(mpi);
              connect(mpi);
              System.out.println("spawned");
            } catch (MpiException lacking) {
              System.out.println("unsupported: " + lacking);
            }
          } else {
            InterComm parent = mpi.parent().orElseThrow();
            parent.allGatherObjects(arguments[0] + mpi.applicationNumber().orElseThrow());
            parent.merge(true).close();
            parent.disconnect();
          }
        });
  }

  private static void misuse(Mpi mpi) {
    fails(
        () -> mpi.world().spawn(Program.of(1, "no-such-program"), 1),
        ErrorClass.SPAWN,
        "no executable");
    refused(() -> mpi.world().spawn(List.of(), 0), "no program");
    refused(() -> Program.of(0, "true"), "one rank");
    refused(() -> mpi.lookUpPort("a b"), "no space");
    assertThatThrownBy(() -> mpi.lookUpPort("nobody")).isInstanceOf(MpiException.class);
    assertThatThrownBy(() -> mpi.self().connect("nonsense", 0)).isInstanceOf(MpiException.class);
  }

  private static void spawn(Mpi mpi) {
    InterComm children =
        mpi.world()
            .spawn(
                List.of(
                    Program.java(1, ProcessesTest.class, "a b"),
                    Program.java(1, ProcessesTest.class, "c")),
                0);
    assertThat(children.allGatherObjects("")).containsExactly("a b0", "c1");
    try (Comm all = children.merge(false)) {
      assertThat(all.group()).isEqualTo(mpi.world().group().union(children.remoteGroup()));
    }
    children.disconnect();
  }

  private static void connect(Mpi mpi) {
    InterComm other;
    if (mpi.world().rank() == 0) {
      Port port = mpi.openPort();
      port.publish("ocean");
      mpi.world().barrier();
      other = mpi.self().accept(port, 0);
      port.close();
      misused(() -> mpi.self().accept(port, 0), "closed");
      refused(() -> port.unpublish("ocean"), "not published");
    } else {
      mpi.world().barrier();
      other = mpi.self().connect(mpi.lookUpPort("ocean"), 0);
    }
    assertThat(other.allReduce(mpi.world().rank(), Op.SUM)).isEqualTo(1 - mpi.world().rank());
    other.disconnect();
  }
}
