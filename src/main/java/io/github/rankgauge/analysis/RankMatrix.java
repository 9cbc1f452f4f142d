package io.github.rankgauge.analysis;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Sums for pairs of ranks. Where the pairs are too many, neighbouring ranks join into blocks. Only
 * the command uses it.
 *
 * @hidden
 */
public final class RankMatrix {
  private static final int MOST_CELLS = 1 << 16;

  /** An odd factor spreads the keys, whose two halves would otherwise cancel in their hash. */
  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  private Map<Long, Cell> cells = new HashMap<>();
  private int block = 1;

  /**
   * The sums from one block of ranks to another.
   *
   * @hidden
   */
  public record Cell(int from, int to, double amount, double count) {
    private Cell plus(Cell more) {
      return new Cell(from, to, amount + more.amount, count + more.count);
    }
  }

  /** An empty one. */
  public RankMatrix() {}

  /** Adds to a pair's sums. */
  public void add(int from, int to, double amount, double count) {
    merge(new Cell(from / block, to / block, amount, count));
    while (cells.size() > MOST_CELLS) {
      Map<Long, Cell> finer = cells;
      cells = new HashMap<>();
      block *= 2;
      finer
          .values()
          .forEach(cell -> merge(new Cell(cell.from / 2, cell.to / 2, cell.amount, cell.count)));
    }
  }

  /** How many ranks a block has. */
  public int block() {
    return block;
  }

  /** Those that are not empty, row by row. */
  public List<Cell> cells() {
    return cells.values().stream()
        .sorted(Comparator.comparingInt(Cell::from).thenComparingInt(Cell::to))
        .toList();
  }

  private void merge(Cell cell) {
    cells.merge((((long) cell.from << Integer.SIZE) | cell.to) * SPREAD, cell, Cell::plus);
  }
}
