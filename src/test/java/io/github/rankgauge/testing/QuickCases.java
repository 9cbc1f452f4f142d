package io.github.rankgauge.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.engine.UniqueId;

/** Leaves all but the first cases of a slow parameterized test to the full run. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(QuickCases.Condition.class)
public @interface QuickCases {
  int value();

  /** JUnit tags whole tests only, so a case is told by the number in its id. */
  class Condition implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      int quick = context.getRequiredTestMethod().getAnnotation(QuickCases.class).value();
      String last = UniqueId.parse(context.getUniqueId()).getLastSegment().getValue();
      boolean isLater = last.startsWith("#") && Integer.parseInt(last.substring(1)) > quick;
      return isLater && !Site.isFullRun()
          ? ConditionEvaluationResult.disabled("runs with --full")
          : ConditionEvaluationResult.enabled("");
    }
  }
}
