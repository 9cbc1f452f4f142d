package io.github.rankgauge.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.BitSet;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class BlocksTest {
  @Test
  void countsAloneArePacked() {
    assertThat(Blocks.of(new int[] {2, 0, 3}))
        .hasToString("Blocks[counts=[2, 0, 3], offsets=[0, 2, 2]]");
    assertThat(Blocks.of(1L << 32, 1).extent()).isEqualTo((1L << 32) + 1);
  }

  @Test
  void impossibleBlocksAreRefused() {
    assertThatIllegalArgumentException().isThrownBy(() -> Blocks.of(1, -1));
    assertThatIllegalArgumentException().isThrownBy(() -> Blocks.of(Long.MAX_VALUE, 1));
    assertThatIllegalArgumentException().isThrownBy(() -> Blocks.of(new int[] {1}, new int[] {-1}));
    assertThatIllegalArgumentException().isThrownBy(() -> Blocks.of(new int[2], new int[1]));
  }

  @Property
  void blocksAreRefusedExactlyWhenTheyShareAnElement(
      @ForAll @Size(4) List<@IntRange(max = 4) Integer> counts,
      @ForAll @Size(4) List<@IntRange(max = 20) Integer> offsets) {
    int[] countArray = counts.stream().mapToInt(count -> count).toArray();
    int[] offsetArray = offsets.stream().mapToInt(offset -> offset).toArray();
    BitSet covered = new BitSet();
    for (int i = 0; i < 4; i++) {
      covered.set(offsetArray[i], offsetArray[i] + countArray[i]);
    }
    if (covered.cardinality() == counts.stream().mapToInt(count -> count).sum()) {
      assertThat(Blocks.of(countArray, offsetArray).extent()).isEqualTo(covered.length());
    } else {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Blocks.of(countArray, offsetArray))
          .withMessageContaining("overlap");
    }
  }
}
