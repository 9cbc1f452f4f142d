package io.github.rankgauge.junit;

import io.github.rankgauge.mpi.Comm;
import io.github.rankgauge.mpi.Mpi;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** In the build's JVM it starts a job in place of the test, and on a rank it lets the test run. */
final class MpiTestExtension implements InvocationInterceptor, ParameterResolver {
  /** The configuration parameter that is set on a rank. */
  static final String ON_RANK = "rankgauge.junit.onRank";

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == Comm.class || type == Mpi.class;
  }

  @Override
  public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    if (!isOnRank(context)) {
      return null;
    }
    return parameter.getParameter().getType() == Mpi.class ? Mpi.current() : Mpi.current().world();
  }

  @Override
  public void interceptBeforeEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    runOnRank(invocation, context);
  }

  @Override
  public void interceptAfterEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    runOnRank(invocation, context);
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    runOnRank(invocation, context);
    if (!isOnRank(context)) {
      MpiTest test =
          AnnotationSupport.findAnnotation(method.getExecutable(), MpiTest.class).orElseThrow();
      try (TestJob job = new TestJob(test, context.getRequiredTestClass())) {
        job.run(context.getUniqueId());
      }
    }
  }

  private static void runOnRank(Invocation<Void> invocation, ExtensionContext context)
      throws Throwable {
    if (!isOnRank(context)) {
      invocation.skip();
      return;
    }
    try {
      invocation.proceed();
    } catch (Throwable thrown) {
      // At once, since a method after the test may wait for the other ranks.
      RankMain.reportFailure(thrown);
      throw thrown;
    }
  }

  private static boolean isOnRank(ExtensionContext context) {
    return context.getConfigurationParameter(ON_RANK).isPresent();
  }
}
