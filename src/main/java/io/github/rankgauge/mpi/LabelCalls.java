package io.github.rankgauge.mpi;

import io.github.rankgauge.mpi.internal.Call;
import io.github.rankgauge.mpi.internal.Communicator;
import io.github.rankgauge.mpi.internal.Texts;
import io.github.rankgauge.natives.Binding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The part of {@link Comm} that keeps its name, hints and attributes. */
abstract sealed class LabelCalls extends PackingCalls permits ProcessCalls {
  private final Map<Attribute<?>, Value<?>> attributes =
      Collections.synchronizedMap(new LinkedHashMap<>());

  /** An attribute as it is set. */
  record Value<T>(Attribute<T> key, T value) {
    void delete() {
      key.deleted.accept(value);
    }

    Optional<Value<?>> copy() {
      return Optional.ofNullable(key.copy)
          .map(copy -> copy.apply(value))
          .map(copied -> new Value<>(key, copied));
    }
  }

  LabelCalls(Communicator core) {
    super(core);
  }

  /** Its name on this rank, which is empty at first unless it is predefined. */
  public String name() {
    try (Call call = core.call()) {
      return Texts.resultOf(call, text -> Binding.nameOf(Binding.OF_COMM, core.handle(), text));
    }
  }

  /** Names it for {@code rankgauge status} and for debuggers, in at most 63 bytes. */
  public void setName(String name) {
    try (Call call = core.call()) {
      call.check(
          Binding.setName(Binding.OF_COMM, core.handle(), Texts.ofName(core.session(), name)));
    }
  }

  /** The hints that MPI uses, its info object. */
  public Map<String, String> hints() {
    try (Call call = core.call()) {
      return Texts.hintsOf(call, Binding.OF_COMM, core.handle());
    }
  }

  /** Gives hints, which MPI may ignore. Collective. */
  public void setHints(Map<String, String> hints) {
    try (Call call = core.call()) {
      call.check(
          Binding.setHints(
              Binding.OF_COMM, core.handle(), new Texts(core.session()).add(hints).bytes()));
    }
  }

  /** The value that this rank has set. */
  @SuppressWarnings("unchecked")
  public <T> Optional<T> attribute(Attribute<T> key) {
    return Optional.ofNullable(attributes.get(given(key))).map(set -> (T) set.value());
  }

  /** Keeps a value with this communicator, on this rank. */
  public <T> void setAttribute(Attribute<T> key, T value) {
    core.handle();
    Optional.ofNullable(attributes.put(given(key), new Value<>(key, given(value))))
        .ifPresent(Value::delete);
  }

  /** Deletes the value, if there is one. */
  public void removeAttribute(Attribute<?> key) {
    Optional.ofNullable(attributes.remove(given(key))).ifPresent(Value::delete);
  }

  /** What a duplicate gets. */
  final List<Value<?>> copyAttributes() {
    return new ArrayList<>(attributes.values())
        .stream().<Value<?>>flatMap(set -> set.copy().stream()).toList();
  }

  final void inherit(List<Value<?>> copies) {
    copies.forEach(copy -> attributes.put(copy.key(), copy));
  }

  /** The latest first, as MPI does it. */
  final void deleteAttributes() {
    List<Attribute<?>> keys = new ArrayList<>(attributes.keySet());
    Collections.reverse(keys);
    keys.forEach(this::removeAttribute);
  }
}
