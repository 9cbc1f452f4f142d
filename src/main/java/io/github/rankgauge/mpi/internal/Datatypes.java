package io.github.rankgauge.mpi.internal;

import io.github.rankgauge.memory.internal.Layout;
import io.github.rankgauge.memory.internal.Primitive;
import io.github.rankgauge.memory.internal.Struct;
import io.github.rankgauge.natives.Binding;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The MPI datatype of each layout. A record's is built on first use, and lasts as long as MPI. */
final class Datatypes {
  private final long[] predefined =
      Arrays.stream(Primitive.values())
          .mapToLong(type -> Binding.predefinedType(idOf(type)))
          .toArray();
  private final Map<Struct, Long> structs = new ConcurrentHashMap<>();

  long of(Layout layout, Call call) {
    if (layout instanceof Primitive primitive) {
      return predefined[primitive.ordinal()];
    }
    Long known = structs.get(layout);
    return known != null ? known : build((Struct) layout, call);
  }

  private long build(Struct struct, Call call) {
    List<Struct.Field> fields = struct.fields();
    call.check(
        Binding.structType(
            fields.size(),
            fields.stream().mapToInt(Struct.Field::length).toArray(),
            fields.stream().mapToLong(Struct.Field::offset).toArray(),
            fields.stream().mapToLong(field -> of(field.layout(), call)).toArray(),
            struct.bytes(),
            call.out()));
    structs.put(struct, call.word(0));
    return call.word(0);
  }

  private static int idOf(Primitive type) {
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
