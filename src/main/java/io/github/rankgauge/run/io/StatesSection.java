package io.github.rankgauge.run.io;

import io.github.rankgauge.run.States;
import io.github.rankgauge.storage.JsonValue;
import io.github.rankgauge.storage.UnreadableFileException;
import java.util.ArrayList;
import java.util.List;

/** Reads the section {@code states}, which run/states_section.cpp writes. */
final class StatesSection {
  private static final int MOST_LEVELS = 40;
  private static final int MOST_INSTANTS = 1 << 16;

  private final int worldSize;
  private final List<States.Activity> activities = new ArrayList<>();
  private final List<long[]> groups = new ArrayList<>();

  private StatesSection(int worldSize) {
    this.worldSize = worldSize;
  }

  static States read(JsonValue section, int worldSize) throws UnreadableFileException {
    return section.isAbsent() ? States.NONE : new StatesSection(worldSize).readAll(section);
  }

  private States readAll(JsonValue section) throws UnreadableFileException {
    long level = section.get("level").count();
    if (level > MOST_LEVELS) {
      throw section.get("level").damage("is past the limit of " + MOST_LEVELS);
    }
    for (JsonValue activity : section.get("activities").elements()) {
      activities.add(
          new States.Activity(
              readState(activity.get("state")),
              activity.get("function").textOr(""),
              activity.get("site").textOr(""),
              activity.get("regions").texts().stream().distinct().toList(),
              activity.get("accessesFile").truthOr(false)));
    }
    for (JsonValue group : section.get("groups").elements()) {
      groups.add(group.counts(Integer.MAX_VALUE));
    }
    List<States.Rank> ranks = new ArrayList<>();
    for (JsonValue rank : section.get("ranks").elements()) {
      ranks.add(readRank(rank, ranks.isEmpty() ? 0 : ranks.get(ranks.size() - 1).rank() + 1));
    }
    return new States((int) level, List.copyOf(activities), List.copyOf(groups), ranks);
  }

  private static States.State readState(JsonValue name) throws UnreadableFileException {
    for (States.State state : States.State.values()) {
      if (name.is(state.toString())) {
        return state;
      }
    }
    throw name.damage("is not one of " + List.of(States.State.values()));
  }

  private States.Rank readRank(JsonValue rank, int least) throws UnreadableFileException {
    long number = rank.get("rank").count();
    if (number < least || number >= worldSize) {
      throw rank.get("rank").damage("is out of order, or not a rank of the job");
    }
    if (rank.get("first").count() > States.UNFINISHED) {
      throw rank.get("first").damage("is past the end of the clock");
    }
    List<long[]> peerLists = new ArrayList<>();
    for (JsonValue list : rank.get("peerLists").elements()) {
      peerLists.add(readPeers(list));
    }
    long[] activity = rank.get("activity").counts(activities.size() - 1);
    long[] peers = rank.get("peers").counts(peerLists.size() - 1);
    long[] left = rank.get("left").counts(Long.MAX_VALUE / 2);
    if (peers.length != activity.length || left.length != activity.length) {
      throw rank.damage("has columns of different lengths");
    } else if (activity.length > MOST_INSTANTS) {
      throw rank.damage("is past the limit of 65,536 samples");
    }
    return new States.Rank(
        (int) number,
        rank.get("first").count(),
        rank.get("clockError").countOr(-1),
        rank.get("groups").counts(groups.size() - 1),
        peerLists,
        activity,
        peers,
        left);
  }

  private long[] readPeers(JsonValue list) throws UnreadableFileException {
    long[] peers = list.counts(Long.MAX_VALUE);
    for (long peer : peers) {
      if (peer / 2 >= (peer % 2 == 0 ? worldSize : groups.size())) {
        throw list.damage("names a rank or a group that the run does not have");
      }
    }
    return peers;
  }
}
