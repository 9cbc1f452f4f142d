package io.github.rankgauge.report.export;

import com.fasterxml.jackson.core.JsonGenerator;
import io.github.rankgauge.analysis.Timeline;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.States;
import io.github.rankgauge.storage.JsonFile;
import java.io.IOException;
import java.io.Writer;

/**
 * The timeline in Chrome's Trace Event Format, which Perfetto opens. A node is a process and a rank
 * is a thread. Each sample fills its step, and equal neighbours join.
 */
public final class TraceReport {
  private static final double NANOS_PER_MICRO = 1000;

  private final Timeline timeline;
  private final JsonGenerator json;

  private TraceReport(Timeline timeline, JsonGenerator json) {
    this.timeline = timeline;
    this.json = json;
  }

  public static void write(Run run, Timeline timeline, Writer out) throws IOException {
    try (JsonGenerator json = JsonFile.begin(out)) {
      json.setPrettyPrinter(null);
      json.writeArrayFieldStart("traceEvents");
      TraceReport trace = new TraceReport(timeline, json);
      for (int node = 0; node < run.hosts().size(); node++) {
        trace.writeName("process_name", node, 0, run.hosts().get(node));
      }
      for (int rank = 0; rank < timeline.ranks(); rank++) {
        trace.writeRank(run.nodeOfRank().get(rank), rank);
      }
      json.writeEndArray();
    }
    out.write('\n');
  }

  private void writeRank(int node, int rank) throws IOException {
    writeName("thread_name", node, rank, "rank " + rank);
    for (int start = 0, end = 1; start < timeline.instants(); end++) {
      if (end == timeline.instants() || !areAlike(start, end, rank)) {
        if (timeline.activity(start, rank).state() != States.State.PAUSED) {
          writeSlice(node, rank, start, end);
        }
        start = end;
      }
    }
  }

  private boolean areAlike(int one, int other, int rank) {
    return timeline.use(one, rank) == timeline.use(other, rank)
        && timeline.root(one, rank) == timeline.root(other, rank)
        && timeline.activity(one, rank).equals(timeline.activity(other, rank));
  }

  private void writeSlice(int node, int rank, int start, int end) throws IOException {
    States.Activity activity = timeline.activity(start, rank);
    Timeline.Use use = timeline.use(start, rank);
    boolean computes = use == Timeline.Use.OUTSIDE_MPI;
    String outsideMpi = activity.accessesFile() ? "file I/O" : "computing";
    String category = computes ? outsideMpi : use.isTransfer() ? "transfer" : "waiting";
    begin("X", computes ? category : activity.function() + " (" + category + ")", node, rank);
    json.writeStringField("cat", category);
    // Whole microseconds, so that rounding cannot make two slices overlap.
    json.writeNumberField("ts", microsOf(start));
    json.writeNumberField("dur", microsOf(end) - microsOf(start));
    json.writeObjectFieldStart("args");
    if (!activity.site().isEmpty()) {
      json.writeStringField(computes ? "until" : "site", activity.site());
    }
    if (timeline.root(start, rank) != rank) {
      json.writeNumberField("waitsFor", timeline.root(start, rank));
    }
    if (activity.regions().size() > 1) {
      json.writeStringField("region", activity.regions().get(1));
    }
    json.writeEndObject();
    json.writeEndObject();
  }

  private long microsOf(int instant) {
    return Math.round(instant * (double) timeline.step() / NANOS_PER_MICRO);
  }

  private void writeName(String kind, int node, int rank, String name) throws IOException {
    begin("M", kind, node, rank);
    json.writeObjectFieldStart("args");
    json.writeStringField("name", name);
    json.writeEndObject();
    json.writeEndObject();
  }

  private void begin(String phase, String name, int node, int rank) throws IOException {
    json.writeStartObject();
    json.writeStringField("ph", phase);
    json.writeStringField("name", name);
    // Perfetto takes the id 0 for the kernel's idle task.
    json.writeNumberField("pid", node + 1);
    json.writeNumberField("tid", rank + 1);
  }
}
