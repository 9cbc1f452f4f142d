package io.github.rankgauge.cuda;

import java.util.Optional;

/**
 * How a kernel is launched: its grid of blocks, each block's threads, its dynamic shared memory,
 * and its stream, which is the default one if none is given.
 */
public record Launch(
    int gridX,
    int gridY,
    int gridZ,
    int blockX,
    int blockY,
    int blockZ,
    int sharedBytes,
    Optional<DeviceStream> stream) {
  private static final int USUAL_BLOCK = 256;

  /** So many blocks of so many threads, along x. */
  public static Launch of(int blocks, int threads) {
    return new Launch(blocks, 1, 1, threads, 1, 1, 0, Optional.empty());
  }

  /** Blocks of 256 threads along x, enough for so many threads, and at least one. */
  public static Launch covering(long threads) {
    return covering(threads, USUAL_BLOCK);
  }

  /** Blocks of a size along x, enough for so many threads, and at least one. */
  public static Launch covering(long threads, int block) {
    if (threads < 0 || block < 1 || (threads - 1) / block >= Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "No grid has " + threads + " threads in blocks of " + block);
    }
    return of((int) (Math.max(0, threads - 1) / block) + 1, block);
  }

  /** With a grid of these sizes. */
  public Launch grid(int x, int y, int z) {
    return new Launch(x, y, z, blockX, blockY, blockZ, sharedBytes, stream);
  }

  /** With blocks of these sizes. */
  public Launch block(int x, int y, int z) {
    return new Launch(gridX, gridY, gridZ, x, y, z, sharedBytes, stream);
  }

  /** With so many bytes of dynamic shared memory for each block. */
  public Launch sharing(int bytes) {
    return new Launch(gridX, gridY, gridZ, blockX, blockY, blockZ, bytes, stream);
  }

  /** On a stream. */
  public Launch on(DeviceStream queue) {
    return new Launch(gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes, Optional.of(queue));
  }
}
