package io.github.rankgauge.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.rankgauge.memory.internal.Struct;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RecordsTest {
  record Mixed(byte a, double b, short c, char d, float e, boolean f, long g, int h) {}

  record Outer(byte tag, Mixed inner, @Length(3) short[] three) {}

  record Named(String name) {}

  record Unsized(int[] values) {}

  record Endless(int value, Endless next) {}

  record Huge(@Length(Integer.MAX_VALUE) long[] values) {}

  record Empty() {}

  @Test
  void fieldsAreAlignedAsInC() {
    Struct mixed = Struct.of(Mixed.class);
    assertThat(mixed.fields())
        .extracting(Struct.Field::offset)
        .containsExactly(0, 8, 16, 18, 20, 24, 32, 40);
    assertThat(mixed.bytes()).isEqualTo(48);
    assertThat(mixed.dataBytes()).isEqualTo(30);
    assertThat(Struct.of(Outer.class).fields())
        .extracting(Struct.Field::offset)
        .containsExactly(0, 8, 56);
    assertThat(Struct.of(Outer.class).bytes()).isEqualTo(64);
  }

  @Property
  void aRecordComesBackAsItWasStored(
      @ForAll long bits, @ForAll double real, @ForAll boolean truth) {
    Mixed inner =
        new Mixed(
            (byte) bits, real, (short) bits, (char) bits, (float) real, truth, bits, (int) bits);
    Outer stored = new Outer((byte) 1, inner, new short[] {1, (short) bits, 3});
    try (Records<Outer> records = Memory.host().records(Outer.class, 3)) {
      records.slice(1, 2).set(0, stored);
      assertThat(records.get(1)).usingRecursiveComparison().isEqualTo(stored);
      assertThat(records.get(2).tag()).isZero();
    }
  }

  @Test
  void aRefusedRecordChangesNothing() {
    Records<Outer> records = Memory.host().records(Outer.class, 1);
    Outer wrong = new Outer((byte) 1, records.get(0).inner(), new short[2]);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> records.set(0, wrong))
        .withMessage("Outer.three must be an array of length 3");
    assertThat(records.get(0).tag()).isZero();
  }

  @Test
  void recordsWithNoFixedLayoutAreRefused() {
    refuse(Named.class, "name is not a primitive");
    refuse(Unsized.class, "@Length");
    refuse(Endless.class, "contains itself");
    refuse(Huge.class, "1 GiB");
    refuse(Empty.class, "at least one component");
  }

  private static void refuse(Class<? extends Record> type, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Memory.host().records(type, 1))
        .withMessageContaining(reason);
  }
}
