package io.github.rankgauge.tune;

import io.github.rankgauge.collectives.Algorithm;
import io.github.rankgauge.collectives.Choice;

/**
 * An algorithm with its parameters.
 *
 * @param ours whether it is one of {@code Collectives}, or else of the MPI library
 * @param id its number there; 0 is the library's own choice
 */
record Candidate(boolean ours, int id, String name, int segmentSize, int fanout) {
  static final Candidate LIBRARY_DEFAULT = new Candidate(false, 0, "ignore", 0, 0);

  static Candidate of(Choice choice) {
    Algorithm algorithm = choice.algorithm();
    return new Candidate(
        true,
        algorithm.id(),
        algorithm.toString(),
        (int) choice.segmentSize(),
        choice.chainFanout());
  }

  Choice choice() {
    return new Choice(Algorithm.of(id), segmentSize, 0, fanout);
  }

  @Override
  public String toString() {
    return (id == 0 ? "its default" : name)
        + (segmentSize > 0 ? "/" + (segmentSize >> 10) + "K" : "")
        + (fanout > 0 ? "/" + fanout : "");
  }
}
