package io.github.rankgauge.mpi;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** {@link Codec#JAVA}. */
final class JavaCodec implements Codec {
  /**
   * The JDK's stream asks only Rankgauge's own loader, which lacks the classes of a source file, of
   * JShell and of many frameworks.
   */
  private static final class ProgramsClasses extends ObjectInputStream {
    ProgramsClasses(InputStream in) throws IOException {
      super(in);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass described)
        throws IOException, ClassNotFoundException {
      try {
        return super.resolveClass(described);
      } catch (ClassNotFoundException missing) {
        for (ClassLoader loader : loadersOfProgram()) {
          try {
            return Class.forName(described.getName(), false, loader);
          } catch (ClassNotFoundException alsoMissing) {
            missing.addSuppressed(alsoMissing);
          }
        }
        throw missing;
      }
    }

    private static List<ClassLoader> loadersOfProgram() {
      return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
          .walk(
              frames ->
                  Stream.concat(
                          frames.map(frame -> frame.getDeclaringClass().getClassLoader()),
                          Stream.of(Thread.currentThread().getContextClassLoader()))
                      .filter(Objects::nonNull)
                      .distinct()
                      .toList());
    }
  }

  @Override
  public void write(Object value, OutputStream out) throws IOException {
    try (ObjectOutputStream objects = new ObjectOutputStream(out)) {
      objects.writeObject(value);
    }
  }

  @Override
  @SuppressWarnings("BanSerializableRead")
  public Object read(InputStream in) throws IOException, ClassNotFoundException {
    try (ObjectInputStream objects = new ProgramsClasses(in)) {
      return objects.readObject();
    }
  }
}
