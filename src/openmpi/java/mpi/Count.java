package mpi;

import org.jspecify.annotations.Nullable;

/** A count of 64 bits. */
@SuppressWarnings({"rawtypes", "ComparableType"})
public final class Count implements Comparable {
  private long value;

  public Count(long count) {
    value = count;
  }

  public long getCount() {
    return value;
  }

  public void setCount(long count) {
    value = count;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Count count && count.value == value;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(value);
  }

  @Override
  public int compareTo(Object other) {
    return other instanceof Count count ? Long.compare(value, count.value) : -1;
  }
}
