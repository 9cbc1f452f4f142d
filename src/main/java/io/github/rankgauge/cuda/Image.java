package io.github.rankgauge.cuda;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A module's bytes. The driver is not told their length, so it would read past ones cut short. */
final class Image {
  private static final long LARGEST = 1L << 30;
  private static final int ELF = 0x464c457f;
  private static final int FAT_BINARY = 0xba55ed50;
  private static final int ELF_HEADER = 64;

  private Image() {}

  static byte[] read(Path file) throws IOException {
    if (Files.size(file) > LARGEST) {
      throw new IOException(file + " is past the limit of 1 GiB");
    }
    return Files.readAllBytes(file);
  }

  /** The bytes as the driver wants them: PTX with no byte-order mark, and a zero at the end. */
  static byte[] forDriver(byte[] image, String name) {
    ByteBuffer head =
        ByteBuffer.wrap(Arrays.copyOf(image, ELF_HEADER)).order(ByteOrder.LITTLE_ENDIAN);
    boolean whole =
        switch (head.getInt(0)) {
          // The tables of program headers and of sections, which come last.
          case ELF ->
              image.length >= ELF_HEADER
                  && fits(head.getLong(32), (long) head.getChar(54) * head.getChar(56), image)
                  && fits(head.getLong(40), (long) head.getChar(58) * head.getChar(60), image);
          // The length of the entries, and of the header before them.
          case FAT_BINARY -> head.getLong(8) > 0 && fits(head.getLong(8), head.getChar(6), image);
          default -> true;
        };
    if (!whole) {
      throw new CudaException("CUDA_ERROR_INVALID_IMAGE", name + " is cut short");
    } else if (head.getChar(0) == 0xfeff || head.getChar(0) == 0xfffe) {
      throw new CudaException("CUDA_ERROR_INVALID_IMAGE", name + " is UTF-16. Save it as UTF-8.");
    }
    int mark = (head.getInt(0) & 0xffffff) == 0xbfbbef ? 3 : 0;
    return Arrays.copyOfRange(image, mark, image.length + 1);
  }

  private static boolean fits(long offset, long bytes, byte[] image) {
    return offset >= 0 && offset <= image.length - bytes;
  }
}
