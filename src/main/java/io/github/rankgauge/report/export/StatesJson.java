package io.github.rankgauge.report.export;

import io.github.rankgauge.run.States;
import io.github.rankgauge.storage.Fields;

/** The section {@code states} as a run file has it, so that a report reads back whole. */
final class StatesJson {
  private StatesJson() {}

  static Fields fieldsOf(States states) {
    return Fields.of("level", states.level())
        .with("activities", states.activities().stream().map(StatesJson::fieldsOf).toList())
        .with("groups", states.groups())
        .with("ranks", states.ranks().stream().map(StatesJson::fieldsOf).iterator());
  }

  private static Fields fieldsOf(States.Activity activity) {
    return Fields.of("state", activity.state().toString())
        .with("function", activity.function())
        .with("site", activity.site())
        .with("regions", activity.regions())
        .without(""::equals)
        .with("accessesFile", activity.accessesFile())
        .without(Boolean.FALSE::equals);
  }

  private static Fields fieldsOf(States.Rank rank) {
    return Fields.of("rank", rank.rank())
        .with("first", rank.first())
        .with("clockError", rank.clockError())
        .without(Long.valueOf(-1)::equals)
        .with("groups", rank.groups())
        .with("peerLists", rank.peerLists())
        .with("activity", rank.activity())
        .with("peers", rank.peers())
        .with("left", rank.left());
  }
}
