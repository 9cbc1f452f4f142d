/** MPI for Java, and where an MPI program's time goes. */
module io.github.rankgauge {
  requires com.fasterxml.jackson.databind;
  requires java.management;
  requires java.xml;
  requires jdk.jfr;
  requires org.bytedeco.javacpp;
  requires static org.bytedeco.cuda;
  requires static org.jspecify;

  // Only the command needs these, and it runs on the class path.
  requires static com.fasterxml.jackson.dataformat.csv;
  requires static info.picocli;
  requires static jdk.jshell;
  requires static jdk.management;

  exports io.github.rankgauge.analysis;
  exports io.github.rankgauge.collectives;
  exports io.github.rankgauge.cuda;
  exports io.github.rankgauge.machine;
  exports io.github.rankgauge.memory;
  exports io.github.rankgauge.metrics;
  exports io.github.rankgauge.monitor;
  exports io.github.rankgauge.mpi;
  exports io.github.rankgauge.profile;
  exports io.github.rankgauge.threads;

  uses io.github.rankgauge.mpi.internal.LifecycleListener;

  provides io.github.rankgauge.mpi.internal.LifecycleListener with
      io.github.rankgauge.report.text.PrintSetting,
      io.github.rankgauge.profile.internal.JobProfiler;
}
