package io.github.rankgauge.environment;

import io.github.rankgauge.cuda.Cuda;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.MpiException;
import io.github.rankgauge.mpi.Nodes;
import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.natives.Binding;
import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.DirectBuffers;
import io.github.rankgauge.natives.Pause;
import io.github.rankgauge.storage.JsonFile;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Optional;

/** Gathers the environment of a running job, as a run with no measurements. */
public final class EnvironmentGather {
  private EnvironmentGather() {}

  /**
   * The environment, on rank 0. Collective.
   *
   * @param withGpus whether to start CUDA, and take each rank to use what {@code Comm.device()}
   *     gives
   */
  public static Optional<Environment> take(Comm comm, boolean withGpus) {
    try (Pause pause = new Pause();
        Communicator own = Communicator.of(comm).privateCopy()) {
      Nodes nodes = comm.nodes();
      int rankOnNode = Collections.frequency(nodes.idOfRank().subList(0, comm.rank()), nodes.id());
      String gpu =
          withGpus && Cuda.isAvailable() ? Cuda.deviceFor(rankOnNode).uuid().toString() : "";
      // No program has run yet, so its team is as large as OpenMP is told.
      String threads =
          System.getenv().getOrDefault("OMP_NUM_THREADS", "1").replaceFirst(",.*", "").strip();
      long[] text = new long[2];
      try (Call call = own.call()) {
        int error = Binding.gatherFacts(own.handle(), threads, gpu, text);
        if (error != 0) {
          throw new MpiException("Cannot gather the ranks' facts: " + Boot.errorText(error));
        }
      }
      if (comm.rank() != 0) {
        return Optional.empty();
      }
      JsonValue run =
          JsonFile.parse(Path.of("the ranks' facts"), DirectBuffers.takeBytes(text[0], text[1]));
      return Optional.of(EnvironmentJson.read(run, comm.size()));
    } catch (UnreadableFileException tooLarge) {
      throw new UncheckedIOException(tooLarge);
    }
  }
}
