import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.github.rankgauge.mpi.Codec;
import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** The Java side of scripts/bench-objects. It prints the median microseconds of one way. */
public final class ObjectPingPong {
  public record Particle(int id, double x, double y) implements Serializable {}

  private static final class KryoCodec implements Codec {
    private final Kryo kryo = new Kryo();
    private final Output output = new Output(4096);
    private final Input input = new Input(4096);

    KryoCodec() {
      kryo.register(ArrayList.class);
      kryo.register(Particle.class);
    }

    @Override
    public synchronized void write(Object value, OutputStream out) {
      output.setOutputStream(out);
      kryo.writeClassAndObject(output, value);
      output.flush();
    }

    @Override
    public synchronized Object read(InputStream in) {
      input.setInputStream(in);
      return kryo.readClassAndObject(input);
    }
  }

  private ObjectPingPong() {}

  public static void main(String[] arguments) {
    List<Particle> particles =
        new ArrayList<>(
            IntStream.range(0, 1000).mapToObj(i -> new Particle(i, i * 0.5, i * 0.25)).toList());
    Mpi.run(
        mpi -> {
          Comm world = mpi.world();
          time(world, "string", "a short string", 5000);
          time(world, "array", IntStream.range(0, 1 << 17).asDoubleStream().toArray(), 50);
          time(world, "records", particles, 20);
          world.setCodec(new KryoCodec());
          time(world, "records-kryo", particles, 100);
        });
  }

  private static void time(Comm world, String name, Object value, int repeats) {
    double[] micros = new double[60];
    Object last = value;
    for (int round = 0; round < micros.length; round++) {
      long start = System.nanoTime();
      last = bounce(world, last, repeats);
      micros[round] = (System.nanoTime() - start) / 2e3 / repeats;
    }
    if (last == value || !Objects.deepEquals(last, value)) {
      throw new IllegalStateException(name + " has not come back");
    }
    // The first half warms up.
    Arrays.sort(micros, 30, 60);
    if (world.rank() == 0) {
      System.out.println(name + " " + micros[45]);
    }
  }

  private static Object bounce(Comm world, Object first, int repeats) {
    Object value = first;
    for (int i = 0; i < repeats; i++) {
      if (world.rank() == 0) {
        world.sendObject(value, 1, 0);
      }
      value = world.receiveObject(Object.class, 1 - world.rank(), 0);
      if (world.rank() == 1) {
        world.sendObject(value, 0, 0);
      }
    }
    return value;
  }
}
