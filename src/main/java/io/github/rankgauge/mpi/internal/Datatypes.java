package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.memory.internal.Derived;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Struct;
import io.github.rankgauge.memory.internal.Type;
import io.github.rankgauge.natives.Binding;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * The MPI datatype of each type. It is built on first use, and freed once the type is unreachable.
 */
public final class Datatypes {
  private final long[] predefined =
      Arrays.stream(Primitive.values())
          .mapToLong(type -> Binding.predefinedType(idOf(type)))
          .toArray();
  private final Map<Type, Long> handles = new WeakHashMap<>();
  private final Set<Built> built = new HashSet<>();
  private final ReferenceQueue<Type> unreachable = new ReferenceQueue<>();

  private static final class Built extends WeakReference<Type> {
    final long handle;

    Built(Type type, long handle, ReferenceQueue<Type> queue) {
      super(type, queue);
      this.handle = handle;
    }
  }

  Datatypes() {}

  /** Whether a type is a number and an int, as the operators with a location need. */
  public static boolean isPair(Type type) {
    return pairHandle(type) != 0;
  }

  long of(Type type, Call call) {
    long pair = type instanceof Struct ? pairHandle(type) : 0;
    return pair != 0 ? pair : withoutPairs(type, call);
  }

  /** ROMIO aborts on MPI's own types for pairs, or overlooks their padding. */
  long withoutPairs(Type type, Call call) {
    return type instanceof Primitive primitive
        ? predefined[primitive.ordinal()]
        : composite(type, call);
  }

  private synchronized long composite(Type type, Call call) {
    Long known = handles.get(type);
    if (known == null) {
      freeUnreachable();
      known = build(type, call);
      handles.put(type, known);
    }
    return known;
  }

  private long build(Type type, Call call) {
    Derived shape = type instanceof Struct struct ? shapeOf(struct) : (Derived) type;
    List<Derived.Field> fields = shape.fields();
    long[] types = fields.stream().mapToLong(field -> withoutPairs(field.type(), call)).toArray();
    call.check(
        Binding.createType(
            fields.size(),
            fields.stream().mapToInt(Derived.Field::length).toArray(),
            fields.stream().mapToLong(Derived.Field::offset).toArray(),
            types,
            shape.repeats(),
            shape.stride(),
            shape.extent(),
            call.out()));
    built.add(new Built(type, call.word(0), unreachable));
    return call.word(0);
  }

  private void freeUnreachable() {
    for (Reference<?> gone = unreachable.poll(); gone != null; gone = unreachable.poll()) {
      built.remove(gone);
      Binding.freeType(((Built) gone).handle);
    }
  }

  private static Derived shapeOf(Struct struct) {
    List<Derived.Field> fields =
        struct.fields().stream()
            .map(field -> new Derived.Field(field.offset(), field.length(), field.layout()))
            .toList();
    return new Derived(struct.toString(), fields, 1, 0, struct.bytes());
  }

  private static long pairHandle(Type type) {
    List<Struct.Field> fields = type instanceof Struct struct ? struct.fields() : List.of();
    boolean paired =
        fields.size() == 2
            && fields.get(1).layout() == Primitive.INT
            && fields.stream().allMatch(field -> field.length() == 1);
    return paired && fields.get(0).layout() instanceof Primitive value
        ? Binding.pairType(idOf(value))
        : 0;
  }

  /** The binding's number for a type. */
  public static int idOf(Primitive type) {
    return switch (type) {
      case BYTE -> Binding.TYPE_BYTE;
      case SHORT -> Binding.TYPE_SHORT;
      case CHAR -> Binding.TYPE_CHAR;
      case INT -> Binding.TYPE_INT;
      case LONG -> Binding.TYPE_LONG;
      case FLOAT -> Binding.TYPE_FLOAT;
      case DOUBLE -> Binding.TYPE_DOUBLE;
      case BOOLEAN -> Binding.TYPE_BOOLEAN;
    };
  }
}
