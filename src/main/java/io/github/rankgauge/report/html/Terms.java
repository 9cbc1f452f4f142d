package io.github.rankgauge.report.html;

import io.github.rankgauge.metrics.Factor;
import io.github.rankgauge.metrics.Loss;
import io.github.rankgauge.metrics.internal.Scaling;

/** The factors and the findings in plain words. */
final class Terms {
  private Terms() {}

  static String of(Factor factor) {
    return switch (factor) {
      case PARALLEL_EFFICIENCY -> "the share of all CPU time in the program's own code";
      case MPI_PARALLEL_EFFICIENCY -> "the share of the time outside MPI";
      case MPI_COMMUNICATION_EFFICIENCY -> "low if even the busiest rank is long in MPI";
      case MPI_SERIALIZATION_EFFICIENCY -> "low if ranks are late in turn, and wait for each other";
      case MPI_TRANSFER_EFFICIENCY -> "low if moving the messages takes long";
      case MPI_LOAD_BALANCE -> "the average rank's work over the busiest rank's";
      case MPI_LOAD_BALANCE_IN -> "low if the ranks of one computer have uneven work";
      case MPI_LOAD_BALANCE_OUT -> "low if some computers have more work than others";
      case OMP_PARALLEL_EFFICIENCY -> "low if a rank's threads are often idle";
      case OMP_LOAD_BALANCE -> "low if its threads have uneven work";
      case OMP_SCHEDULING_EFFICIENCY -> "low if starting and ending the threads' work takes long";
      case OMP_COVERAGE_EFFICIENCY -> "low if much code runs on one thread alone";
      case DEVICE_OFFLOAD_EFFICIENCY -> "low if the CPUs are long in calls to the GPU";
      case GPU_PARALLEL_EFFICIENCY -> "the share of the GPUs' time in which they compute";
      case GPU_LOAD_BALANCE -> "the average GPU's work over the busiest GPU's";
      case GPU_COMMUNICATION_EFFICIENCY -> "low if a GPU copies data while it computes nothing";
      case GPU_ORCHESTRATION_EFFICIENCY ->
          "low if even the busiest GPU is often given nothing to do";
    };
  }

  static String of(Scaling.Factor factor) {
    return switch (factor) {
      case SPEEDUP -> "how many times as fast as the first run";
      case GLOBAL_EFFICIENCY -> "parallel efficiency times computation scalability";
      case COMPUTATION_SCALABILITY ->
          "low if the same work takes more computing time than in the first run";
      case INSTRUCTION_SCALING -> "low if it takes more instructions";
      case IPC_SCALING ->
          "low if fewer instructions end in each clock cycle, as when memory is slow";
      case FREQUENCY_SCALING -> "low if the CPUs' clock is slower";
    };
  }

  static String of(Loss.Cause cause) {
    return switch (cause) {
      case UNEVEN_WORK -> "waiting for the busiest rank";
      case COMMUNICATION -> "the time that even the busiest rank spends in MPI";
      case UNEVEN_THREADS -> "waiting for the busiest thread";
      case THREAD_SCHEDULING -> "starting and ending the threads' work";
      case SERIAL_SECTION -> "threads idle while one of them works";
      case GPU_RUNTIME -> "the CPU is in a call to the GPU";
    };
  }

  static String ofFinding(String id) {
    return switch (id) {
      case "uneven-work" ->
          "Uneven work: some ranks have more to compute, and the others wait for them.";
      case "serialization" ->
          "Late in turn: the slowest rank changes from step to step, and each step waits for it.";
      case "small-messages" -> "Latency: each message takes a fixed time, however small it is.";
      case "bandwidth" -> "Bandwidth: memory and the network move only so many bytes a second.";
      case "polling" -> "Polling: asking again and again whether a message has come.";
      case "communication" ->
          "Communication: time in MPI that is not known to be waiting or transfer.";
      case "file-io" -> "File I/O: reading and writing files.";
      case "memory" -> "A rank's memory is what it holds in the computer's RAM.";
      case "garbage-collection" ->
          "Garbage collection: Java stops the program to free unused memory.";
      case "slow-core" ->
          "A core runs one thread at a time, so a rank on a shared or slow core falls behind.";
      case "serial-section" -> "Serial code runs on one rank or thread, while the others idle.";
      case "uneven-threads" -> "A rank's threads share its work, and all wait for the busiest.";
      case "thread-scheduling" ->
          "A parallel section hands work to all of a rank's threads, which takes a fixed time.";
      case "gpu-runtime" ->
          "The host is the CPU, and CUDA is the library through which it drives the GPU.";
      case "deadlock" -> "A deadlock: it is proved that these ranks can never go on.";
      case "stuck" -> "Stuck: no rank got any further, though the job might yet have gone on.";
      default -> throw new IllegalArgumentException("No words for the finding " + id);
    };
  }
}
