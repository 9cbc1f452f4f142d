package io.github.rankgauge.report.html;

import com.fasterxml.jackson.core.JsonGenerator;
import io.github.rankgauge.analysis.Analysis;
import io.github.rankgauge.analysis.Timeline;
import io.github.rankgauge.internal.Printable;
import io.github.rankgauge.run.MemoryGrowth;
import io.github.rankgauge.run.RankTable;
import io.github.rankgauge.run.Run;
import io.github.rankgauge.run.States;
import java.io.IOException;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The samples and the memory of a run, as timeline.js reads them. */
final class TimelineData {
  /** In the order in which they are stacked. A sample's kind counts from 1, and 0 is none. */
  static final List<Series> KINDS =
      List.of(
          Colour.COMPUTING.named("computing", "the program's own code"),
          Colour.FILES.named("file I/O", "reading or writing a file"),
          Colour.TRANSFER.named("transfer", "MPI moves a message"),
          Colour.OTHER_MPI.named("other MPI", "in MPI, with no message to move and no late rank"),
          Colour.WAITING.named("waiting", "in MPI, until a late rank arrives"));

  private static final int COMPUTING = 1;
  private static final int FILES = 2;
  private static final int TRANSFER = 3;
  private static final int OTHER_MPI = 4;
  private static final int WAITING = 5;

  private static final int MOST_SAMPLES = 1 << 21;
  private static final int MOST_BYTES = 900_000;
  private static final int MOST_PLACES = 1000;
  private static final int PLACE_WIDTH = 100;

  private final Analysis analysis;
  private final Timeline timeline;

  /** So many ranks share a row, and take turns to give its sample. */
  private final int ranksPerRow;

  private final int rows;

  /** Without those at which Rankgauge had paused all ranks, which are no part of the run's time. */
  private final int[] instants;

  private final int[] kinds;
  private final int[] places;
  private final int[] lateRanks;
  private final Map<String, Integer> placeNames = new LinkedHashMap<>(Map.of("", 0));

  TimelineData(Analysis analysis, Timeline timeline) {
    this.analysis = analysis;
    this.timeline = timeline;
    ranksPerRow = (int) (((long) timeline.ranks() * timeline.instants() - 1) / MOST_SAMPLES + 1);
    rows = (timeline.ranks() - 1) / ranksPerRow + 1;
    instants = IntStream.range(0, timeline.instants()).filter(this::isMeasured).toArray();
    kinds = new int[rows * instants.length];
    places = new int[kinds.length];
    lateRanks = new int[kinds.length];
    IdentityHashMap<States.Activity, Integer> known = new IdentityHashMap<>();
    for (int sample = 0; sample < kinds.length; sample++) {
      int instant = instants[sample / rows];
      int first = sample % rows * ranksPerRow;
      int rank = first + instant % Math.min(ranksPerRow, timeline.ranks() - first);
      States.Activity activity = timeline.activity(instant, rank);
      if (activity.regions().contains(analysis.metrics().region())) {
        kinds[sample] = kindOf(timeline.use(instant, rank), activity);
        places[sample] = known.computeIfAbsent(activity, this::placeOf);
        lateRanks[sample] = kinds[sample] == WAITING ? timeline.root(instant, rank) + 1 : 0;
      }
    }
  }

  private boolean isMeasured(int instant) {
    for (int rank = 0; rank < timeline.ranks(); rank++) {
      if (timeline.activity(instant, rank).state() != States.State.PAUSED) {
        return true;
      }
    }
    return false;
  }

  /** Those that some sample has. */
  List<Series> kindsInUse() {
    boolean[] used = new boolean[KINDS.size() + 1];
    for (int kind : kinds) {
      used[kind] = true;
    }
    return IntStream.range(0, KINDS.size()).filter(i -> used[i + 1]).mapToObj(KINDS::get).toList();
  }

  int ranksPerRow() {
    return ranksPerRow;
  }

  void writeTo(JsonGenerator json) throws IOException {
    json.writeNumberField("ranks", timeline.ranks());
    json.writeNumberField("ranksPerRow", ranksPerRow);
    json.writeNumberField("instants", instants.length);
    json.writeNumberField("step", timeline.step());
    writeTexts(json, "kindNames", KINDS.stream().map(Series::name).toList());
    writeTexts(json, "kindStyles", KINDS.stream().map(Series::style).toList());
    writeTexts(json, "placeNames", List.copyOf(placeNames.keySet()));
    writeMemory(json);
    // What a sample is comes first. Where and for whom follow if the page has room for them.
    byte[] ofKinds = PageData.packed(kinds);
    json.writeBinaryField("kinds", ofKinds);
    int room = MOST_BYTES - ofKinds.length;
    for (var layer : List.of(Map.entry("places", places), Map.entry("lateRanks", lateRanks))) {
      byte[] bytes = PageData.packed(layer.getValue());
      if (bytes.length <= room) {
        json.writeBinaryField(layer.getKey(), bytes);
        room -= bytes.length;
      }
    }
  }

  private static int kindOf(Timeline.Use use, States.Activity activity) {
    return switch (use) {
      case OUTSIDE_MPI -> activity.accessesFile() ? FILES : COMPUTING;
      case WAITING -> WAITING;
      case SMALL_TRANSFER, LARGE_TRANSFER -> TRANSFER;
      case FILE_ACCESS -> FILES;
      case DESCHEDULED, UNEXPLAINED -> OTHER_MPI;
    };
  }

  private int placeOf(States.Activity activity) {
    String name =
        activity.function().isEmpty()
            ? ""
            : (activity.state().isInMpi() ? "in " : "before ")
                + activity.function()
                + (activity.site().isEmpty() ? "" : " at " + activity.site());
    String shown = Printable.shortened(name, PLACE_WIDTH);
    return placeNames.size() < MOST_PLACES
        ? placeNames.computeIfAbsent(shown, unseen -> placeNames.size())
        : placeNames.getOrDefault(shown, 0);
  }

  /** Each row's peak, and for each step of the run the least, the median and the most of a rank. */
  private void writeMemory(JsonGenerator json) throws IOException {
    RankTable ranks = analysis.run().region(Run.GLOBAL).ranks();
    long[] peaks = ranks.column("peakMemory");
    double[] ofRows = new double[rows];
    for (int i = 0; i < peaks.length; i++) {
      int row = ranks.rankAt(i) / ranksPerRow;
      ofRows[row] = Math.max(ofRows[row], (double) peaks[i]);
    }
    json.writeBinaryField("peaks", PageData.packed(Arrays.stream(ofRows)));
    // The steps were read a moment after the peaks, and must not contradict them.
    long greatest = Arrays.stream(peaks).max().orElse(0);
    MemoryGrowth memory = analysis.run().memory();
    json.writeArrayFieldStart("memory");
    for (int step = 0; step < MemoryGrowth.STEPS && memory.ranks().length > 0; step++) {
      long[] all = new long[memory.ranks().length];
      for (int row = 0; row < all.length; row++) {
        all[row] = Math.min(memory.peak(row, step), greatest);
      }
      Arrays.sort(all);
      json.writeArray(new long[] {all[0], all[(all.length - 1) / 2], all[all.length - 1]}, 0, 3);
    }
    json.writeEndArray();
  }

  private static void writeTexts(JsonGenerator json, String key, List<String> texts)
      throws IOException {
    json.writeFieldName(key);
    json.writeArray(texts.toArray(String[]::new), 0, texts.size());
  }
}
