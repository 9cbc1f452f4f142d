package io.github.rankgauge.report.html;

import io.github.rankgauge.metrics.Loss;
import java.util.Locale;

/** The quantities that have a colour, the same in every chart of every page. */
enum Colour {
  COMPUTING,
  WAITING,
  TRANSFER,
  FILES,
  OTHER_MPI,
  ALL_MPI,
  IDLE_THREADS,
  SCHEDULING,
  SERIAL,
  COLLECTOR,
  NO_CPU,
  GPU,
  ENDED,
  MEMORY,
  /** The run as a whole. */
  WHOLE,
  IDEAL;

  static Colour of(Loss.Cause cause) {
    return switch (cause) {
      case UNEVEN_WORK -> WAITING;
      case COMMUNICATION -> TRANSFER;
      case UNEVEN_THREADS -> IDLE_THREADS;
      case THREAD_SCHEDULING -> SCHEDULING;
      case SERIAL_SECTION -> SERIAL;
      case GPU_RUNTIME -> GPU;
    };
  }

  /** Its class in charts.css. */
  String style() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Series named(String name, String meaning) {
    return new Series(name, meaning, style());
  }
}
