package io.github.rankgauge.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rankgauge.storage.UnreadableFileException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionTest {
  private static final Path RULES = Path.of("src/test/resources/rules-version-1.xml");

  @ParameterizedTest
  @CsvSource({
    "2, 99, shared",
    "2, 100, two_proc",
    "2, 999, two_proc",
    "2, 1000, shared",
    "1, 100, shared",
    "7, 100, ring segmentsize=4096",
    "9, 9223372036854775807, library"
  })
  void aRuleHoldsForItsSizesAndWhereItCanRun(int ranks, long bytes, String choice)
      throws IOException {
    assertThat(
            select(ranks, Choice.OPEN, Files.readString(RULES))
                .decide(Operation.ALLGATHERV, bytes)
                .choice())
        .hasToString(choice);
  }

  @Test
  void aSettingComesBeforeARule() throws IOException {
    String rules = Files.readString(RULES);
    assertThat(select(3, Choice.of("bruck"), rules).decide(Operation.ALLGATHERV, 100).source())
        .isEqualTo(Decision.Source.SETTING);
    assertThat(
            select(3, Choice.of("5").withSegmentSize(64), rules).decide(Operation.ALLGATHERV, 100))
        .hasToString("ring segmentsize=64: the rule for 2 ranks and 100 to 999 bytes");
    assertThat(Choice.of("ring").withTreeFanout(2).withChainFanout(3))
        .isEqualTo(new Choice(Algorithm.RING, 0, 2, 3));
  }

  @ParameterizedTest
  @CsvSource({
    "2, 2047, 3",
    "2, 2048, 5",
    "2, 4096, 3",
    "3, 255, 1",
    "7, 16384, 2",
    "7, 262144, 4",
    "8, 1024, 2",
    "31, 262143, 2",
    "64, 4096, 3",
    "128, 1024, 4",
    "512, 512, 1",
    "1023, 1048576, 3",
    "5000, 4096, 4"
  })
  void withNoSharedMemoryOpenMpisTableDecides(int ranks, long bytes, int id) {
    DecisionTable selection =
        new DecisionTable(new Geometry(ranks, ranks, 1, true), Map.of(), Rules.NONE);
    assertThat(selection.decide(Operation.ALLGATHERV, bytes).choice().algorithm().id())
        .isEqualTo(id);
    assertThat(selection.decide(Operation.ALLREDUCE, bytes).choice().algorithm())
        .isEqualTo(Algorithm.LIBRARY);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          format_version="1" | format_version="2"        | upgrade it
          name="ring"        | name="wheel"              | it has 0 ignore, 1 default
          "0,1,2"            | "0,7"                     | message[1] lists the algorithm '7'
          size_min="100"     | size_min="-1"             | no whole number
          size_min="100"     | size_min="1000"           | above its size_max
          coll_id="16"       | coll_id="17"              | no collective has
          </collectives>     | </collective>             | not valid XML at line 16
          <pami_tune f       | <!DOCTYPE a><pami_tune f  | DOCTYPE
          pami_tune          | other                     | not the XML of rankgauge tune
          """)
  void damagedRulesAreRefused(String from, String to, String reason) {
    assertThatThrownBy(() -> select(2, Choice.OPEN, Files.readString(RULES).replace(from, to)))
        .isInstanceOf(UnreadableFileException.class)
        .hasMessageContaining(reason);
  }

  @Property(seed = "7")
  void anyDamageIsReadOrRefused(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder(Files.readString(RULES));
    text.setCharAt(random.nextInt(text.length()), "09-, x<\"".charAt(random.nextInt(8)));
    try {
      assertThat(
              select(4, Choice.OPEN, text.toString())
                  .decide(Operation.ALLGATHERV, 100)
                  .choice()
                  .algorithm())
          .isNotIn(Algorithm.IGNORE, Algorithm.TWO_PROC);
    } catch (UnreadableFileException refused) {
      assertThat(refused).hasMessageStartingWith(RULES.toString());
    }
  }

  private static DecisionTable select(int ranks, Choice forced, String rules) throws IOException {
    Geometry geometry = new Geometry(ranks, 1, ranks, true);
    return new DecisionTable(
        geometry,
        Map.of(Operation.ALLGATHERV, forced),
        Rules.parse(RULES, rules.getBytes(StandardCharsets.UTF_8), geometry));
  }
}
