package io.github.rankgauge.run.io;

import io.github.rankgauge.natives.Boot;
import io.github.rankgauge.natives.DirectBuffers;
import io.github.rankgauge.natives.NativeLibraries;
import io.github.rankgauge.natives.Recorder;
import io.github.rankgauge.run.RankGroup;
import io.github.rankgauge.run.Verdict;
import io.github.rankgauge.storage.JsonFile;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What a job's watchers last saw of it, as status/verdict.h judges that.
 *
 * @param isOver whether every rank has ended, or its node has fallen silent
 * @param isUsual whether it is stuck for no longer than twice a wait that has ended
 * @param writtenAt in nanoseconds of the wall clock
 */
public record WatchedJob(
    String program,
    int worldSize,
    boolean spawned,
    boolean isOver,
    boolean isUsual,
    long writtenAt,
    Verdict verdict,
    Period soFar,
    Period recently) {
  /** The nanoseconds of a period, and the mean and the greatest of the ranks' outside MPI. */
  public record Period(long elapsed, long meanUseful, long mostUseful) {}

  /** Those in a folder whose ids begin so. */
  public static List<WatchedJob> in(Path folder, String idStart) throws UnreadableFileException {
    NativeLibraries.loadCore();
    long[] text = new long[2];
    int error = Recorder.judgeJobs(folder.toString(), idStart, text);
    if (error != 0) {
      throw new UnreadableFileException(folder, "cannot be judged: " + Boot.errorText(error));
    }
    JsonValue all = JsonFile.parse(folder, DirectBuffers.takeBytes(text[0], text[1]));
    if (!all.get("fault").is("")) {
      throw new UnreadableFileException(
          Path.of(all.get("faultyFile").text()), all.get("fault").text());
    }
    List<WatchedJob> jobs = new ArrayList<>();
    for (JsonValue job : all.get("jobs").elements()) {
      jobs.add(
          new WatchedJob(
              job.get("program").textOr(""),
              (int) job.get("worldSize").countOr(0),
              job.get("spawned").truthOr(false),
              job.get("isOver").truthOr(false),
              job.get("isUsual").truthOr(false),
              job.get("writtenAt").countOr(0),
              verdictOf(job),
              periodOf(job, "elapsed", "meanUseful", "mostUseful"),
              periodOf(job, "recentElapsed", "recentMeanUseful", "recentMostUseful")));
    }
    return jobs;
  }

  /** Also reads the member {@code hang} of a run. */
  static Verdict verdictOf(JsonValue verdict) throws UnreadableFileException {
    List<RankGroup> groups = new ArrayList<>();
    for (JsonValue group : verdict.get("groups").elementsOrNone()) {
      groups.add(
          new RankGroup(
              group.get("ranks").text(),
              group.get("activity").text(),
              group.get("function").textOr(""),
              group.get("communicator").textOr(""),
              group.get("peer").textOr(""),
              group.get("tag").textOr(""),
              group.get("site").textOr(""),
              group.get("waitsFor").textOr(""),
              group.get("nanos").countOr(0)));
    }
    return new Verdict(
        verdict.get("state").text(),
        verdict.get("cause").textOr(""),
        verdict.get("message").textOr(""),
        verdict.get("nextStep").textOr(""),
        verdict.get("suspects").textOr(""),
        verdict.get("site").textOr(""),
        verdict.get("nanos").countOr(0),
        verdict.get("stack").texts(),
        groups);
  }

  private static Period periodOf(JsonValue job, String elapsed, String mean, String most)
      throws UnreadableFileException {
    return new Period(
        job.get(elapsed).countOr(0), job.get(mean).countOr(0), job.get(most).countOr(0));
  }
}
