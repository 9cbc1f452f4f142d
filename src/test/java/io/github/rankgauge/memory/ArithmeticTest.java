package io.github.rankgauge.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ReadOnlyBufferException;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ArithmeticTest {
  /** The two parts of one buffer may be apart, overlap, or be the same. */
  @Property(tries = 200)
  void eachGivesTheBitsOfTheLoop(@ForAll long seed, @ForAll boolean onHeap) {
    Random random = new Random(seed);
    double[] doubles = random.doubles(300, -1e3, 1e3).toArray();
    float[] floats = new float[doubles.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) doubles[i];
    }
    Doubles wide = onHeap ? Buffer.of(new double[300]) : Memory.host().doubles(300);
    Floats narrow = onHeap ? Buffer.of(new float[300]) : Memory.host().floats(300);
    Buffer.of(doubles).copyTo(wide);
    Buffer.of(floats).copyTo(narrow);
    int count = random.nextInt(150);
    int to = random.nextInt(150);
    int from = random.nextInt(4) == 0 ? to : random.nextInt(150);
    double factor = random.nextDouble();
    for (int i = 0; i < count; i++) {
      doubles[to + i] += factor * doubles[from + i];
      floats[to + i] += (float) factor * floats[from + i];
    }
    for (int i = 0; i < count; i++) {
      doubles[from + i] *= factor;
      floats[from + i] *= (float) factor;
    }
    wide.slice(to, count).addScaled(factor, wide.slice(from, count));
    narrow.slice(to, count).addScaled((float) factor, narrow.slice(from, count));
    wide.slice(from, count).scale(factor);
    narrow.slice(from, count).scale((float) factor);
    assertThat(wide.toArray()).isEqualTo(doubles);
    assertThat(narrow.toArray()).isEqualTo(floats);
  }

  @Test
  void aMistakeChangesNothing() {
    Doubles three = Memory.host().doubles(3);
    Doubles closed = Memory.host().doubles(3);
    closed.close();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> three.addScaled(1, three.slice(0, 2)))
        .withMessage("Cannot add double[2] to double[3]");
    assertThatIllegalStateException().isThrownBy(() -> three.addScaled(1, closed));
    assertThatIllegalStateException().isThrownBy(() -> closed.scale(2));
    three.set(0, 1);
    assertThatThrownBy(() -> Buffer.of(three.asDoubleBuffer().asReadOnlyBuffer()).scale(2))
        .isInstanceOf(ReadOnlyBufferException.class);
    assertThat(three.toArray()).containsExactly(1, 0, 0);
  }
}
