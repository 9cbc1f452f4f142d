package io.github.rankgauge.mpi.internal;

import java.util.Arrays;
import java.util.List;

/** The MPI libraries that share a binary interface. */
enum Family {
  OPEN_MPI("openmpi", "Open MPI", "libmpi.so.40"),
  // MVAPICH 4.1 has MPICH's interface under the number 0.
  MPICH("mpich", "MPICH", "libmpi.so.12 libmpich.so.12 libmpi.so.0");

  /** As the native libraries spell it. */
  final String id;

  private final String title;
  private final String sonames;

  Family(String id, String title, String sonames) {
    this.id = id;
    this.title = title;
    this.sonames = sonames;
  }

  static Family withId(String id) {
    return Arrays.stream(values()).filter(family -> family.id.equals(id)).findAny().orElseThrow();
  }

  List<String> sonames() {
    return List.of(sonames.split(" "));
  }

  @Override
  public String toString() {
    return title;
  }
}
