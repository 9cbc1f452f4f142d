package io.github.rankgauge.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.DynamicTest;

/** Runs tests side by side, each in a folder of its own. It is for jobs that mostly wait. */
public final class AtOnce {
  private final ExecutorService threads;
  private final Path parent;
  private final List<DynamicTest> tests = new ArrayList<>();

  public interface Body {
    void run(Path folder) throws Exception;
  }

  public AtOnce(Path parent, int width) {
    this.parent = parent;
    threads = Executors.newFixedThreadPool(width);
  }

  public AtOnce add(String name, Body body) {
    Path folder = parent.resolve("case" + tests.size());
    Future<?> result =
        threads.submit(
            () -> {
              body.run(Files.createDirectory(folder));
              return null;
            });
    tests.add(
        DynamicTest.dynamicTest(
            name,
            () -> {
              try {
                result.get();
              } catch (ExecutionException failed) {
                throw new AssertionError(name + ": " + failed.getCause(), failed.getCause());
              }
            }));
    return this;
  }

  public List<DynamicTest> tests() {
    threads.shutdown();
    return tests;
  }
}
