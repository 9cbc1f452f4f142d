package io.github.rankgauge.metrics;

import java.util.EnumSet;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;

/** Every efficiency formula. docs/metrics.md has them in symbols. */
final class Formulas {
  private static final Set<Factor> OF_MPI =
      EnumSet.range(Factor.MPI_PARALLEL_EFFICIENCY, Factor.MPI_LOAD_BALANCE_OUT);
  private static final Set<Factor> OF_THREADS =
      EnumSet.range(Factor.OMP_PARALLEL_EFFICIENCY, Factor.OMP_COVERAGE_EFFICIENCY);
  private static final Set<Factor> OF_GPUS =
      EnumSet.range(Factor.DEVICE_OFFLOAD_EFFICIENCY, Factor.GPU_ORCHESTRATION_EFFICIENCY);

  private Formulas() {}

  static OptionalDouble compute(Model model, Factor factor, Totals t) {
    if (t.numCpus() == 0) {
      return OptionalDouble.empty();
    }
    if (model == Model.MPI) {
      return pureMpi(factor, t, (double) t.elapsedTime());
    } else if (t.numUnseenTeams() > 0 && OF_THREADS.contains(factor)) {
      return OptionalDouble.empty();
    } else if (t.numUnseenGpuRanks() > 0 && OF_GPUS.contains(factor)) {
      return OptionalDouble.empty();
    } else if (t.busiestRankTime() > 0 && model == Model.HYBRID_V2 && OF_MPI.contains(factor)) {
      return pureMpi(factor, t, t.busiestRankTime());
    }
    return hybrid(model == Model.HYBRID_V1, factor, t);
  }

  /** One of the two parts of communication efficiency, given a rank's mean transfer time. */
  static Optional<Estimate> estimate(Model model, Factor factor, Totals t, Estimate transferTime) {
    double communication = compute(model, Factor.MPI_COMMUNICATION_EFFICIENCY, t).orElse(0);
    if (communication <= 0) {
      return Optional.empty();
    }
    double elapsed = (double) t.elapsedTime();
    DoubleUnaryOperator factorAt =
        time -> {
          double transfer = Math.max(communication, Math.min(1 - time / elapsed, 1));
          return factor == Factor.MPI_TRANSFER_EFFICIENCY ? transfer : communication / transfer;
        };
    double value = factorAt.applyAsDouble(transferTime.value());
    double above = factorAt.applyAsDouble(transferTime.value() + transferTime.error());
    double below = factorAt.applyAsDouble(transferTime.value() - transferTime.error());
    return Optional.of(
        new Estimate(value, Math.max(Math.abs(above - value), Math.abs(below - value))));
  }

  static OptionalDouble ratio(double numerator, double denominator) {
    return denominator > 0 ? OptionalDouble.of(numerator / denominator) : OptionalDouble.empty();
  }

  private static OptionalDouble hybrid(boolean v1, Factor factor, Totals t) {
    double elapsed = (double) t.elapsedTime();
    double mpi = t.mpiTime() + t.idleTime();
    double running = t.usefulTime() + mpi + t.gpuRuntimeTime();
    double withSerial = running + t.ompOutsideParallelTime();
    double withImbalance = withSerial + t.ompLoadImbalanceTime();
    double all = withImbalance + t.ompSchedulingTime();
    double meanOutsideMpi = elapsed - (v1 ? mpi : t.waitingTime()) / (double) t.numCpus();
    double busiestRank = elapsed - t.minMpiNormdProc();
    double busiestNode = elapsed - t.minMpiNormdNode();
    double devices = (double) t.numGpus();
    double busiestKernels = (double) t.maxGpuUsefulTime();
    double busiestDevice = (double) t.maxGpuActiveTime();
    return switch (factor) {
      case PARALLEL_EFFICIENCY -> ratio(t.usefulTime(), all);
      case MPI_PARALLEL_EFFICIENCY ->
          v1 ? ratio(t.usefulTime(), t.usefulTime() + mpi) : ratio(meanOutsideMpi, elapsed);
      case MPI_COMMUNICATION_EFFICIENCY -> ratio(busiestRank, elapsed);
      case MPI_SERIALIZATION_EFFICIENCY, MPI_TRANSFER_EFFICIENCY -> OptionalDouble.empty();
      case MPI_LOAD_BALANCE -> ratio(meanOutsideMpi, busiestRank);
      case MPI_LOAD_BALANCE_IN -> ratio(busiestNode, busiestRank);
      case MPI_LOAD_BALANCE_OUT -> ratio(meanOutsideMpi, busiestNode);
      case OMP_PARALLEL_EFFICIENCY -> ratio(running, all);
      case OMP_LOAD_BALANCE -> ratio(withSerial, withImbalance);
      case OMP_SCHEDULING_EFFICIENCY -> ratio(withImbalance, all);
      case OMP_COVERAGE_EFFICIENCY -> ratio(running, withSerial);
      case DEVICE_OFFLOAD_EFFICIENCY ->
          v1
              ? ratio(all - t.gpuRuntimeTime(), all)
              : ratio(all - mpi - t.gpuRuntimeTime(), all - mpi);
      case GPU_PARALLEL_EFFICIENCY -> ratio(t.gpuUsefulTime(), elapsed * devices);
      case GPU_LOAD_BALANCE -> ratio(t.gpuUsefulTime(), busiestKernels * devices);
      case GPU_COMMUNICATION_EFFICIENCY -> ratio(busiestKernels, busiestDevice);
      case GPU_ORCHESTRATION_EFFICIENCY -> ratio(busiestDevice, devices > 0 ? elapsed : 0);
    };
  }

  private static OptionalDouble pureMpi(Factor factor, Totals t, double elapsed) {
    double mean = t.usefulTime() / (double) t.numCpus();
    // Newer files of TALP lack the largest useful time.
    boolean knowsBusiest = t.maxUsefulNormdProc() > 0 || mean == 0;
    return switch (factor) {
      case PARALLEL_EFFICIENCY, MPI_PARALLEL_EFFICIENCY -> ratio(mean, elapsed);
      case MPI_COMMUNICATION_EFFICIENCY ->
          ratio(t.maxUsefulNormdProc(), knowsBusiest ? elapsed : 0);
      case MPI_LOAD_BALANCE -> ratio(mean, t.maxUsefulNormdProc());
      case MPI_LOAD_BALANCE_IN -> ratio(t.maxUsefulNormdNode(), t.maxUsefulNormdProc());
      case MPI_LOAD_BALANCE_OUT -> ratio(mean, t.maxUsefulNormdNode());
      default -> OptionalDouble.empty();
    };
  }
}
