package io.github.rankgauge.junit;

import io.github.rankgauge.mpi.ThreadLevel;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A test that runs on every rank of an MPI job of its own. Its method, and those before and after
 * it, may take the world's {@code Comm} and the {@code Mpi}. It fails if any rank fails, or if the
 * job hangs. The property {@code rankgauge.launcher} replaces {@code mpirun}.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Test
@ExtendWith(MpiTestExtension.class)
@SuppressWarnings("exports")
public @interface MpiTest {
  /** The number of ranks, which may be more than there are cores. */
  int ranks() default 2;

  /** How long it may take once MPI has started. A proved deadlock fails it sooner. */
  int timeoutSeconds() default 60;

  /** The level at which MPI starts. */
  ThreadLevel threadLevel() default ThreadLevel.FUNNELED;

  /** Options for each rank's JVM, such as {@code -Xmx1g}. */
  String[] jvmOptions() default {};
}
