package io.github.rankgauge.threads;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.LaunchingConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.BreakpointRequest;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequest;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A debugger holds the caller up between two members, as the scheduler does now and then. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SlowLaunchTest {
  @Test
  void aMemberThatHasNotBegunDoesNotBreakTheBarrier() throws Exception {
    LaunchingConnector connector = Bootstrap.virtualMachineManager().defaultConnector();
    Map<String, Connector.Argument> arguments = connector.defaultArguments();
    arguments.get("options").setValue("-cp \"" + System.getProperty("java.class.path") + "\"");
    arguments.get("main").setValue(getClass().getName());
    VirtualMachine jvm = connector.launch(arguments);
    Process process = jvm.process();
    try {
      holdUpFourthPost(jvm);
      String err = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
      assertThat(process.waitFor()).as(err).isZero();
    } finally {
      process.destroyForcibly();
    }
  }

  public static void main(String[] arguments) {
    try (Team team = Team.of(3)) {
      Thread[] members = new Thread[team.size()];
      team.run(member -> members[member] = Thread.currentThread());
      // Parking may end for no reason. This lets member 1 begin as soon as it has the body.
      new Thread(
              () -> {
                while (members[1].isAlive()) {
                  LockSupport.unpark(members[1]);
                  LockSupport.parkNanos(1_000_000);
                }
              })
          .start();
      team.run(member -> team.barrier());
    }
  }

  /** That is member 2's, in the second run. */
  private static void holdUpFourthPost(VirtualMachine jvm) throws InterruptedException {
    ClassPrepareRequest loading = jvm.eventRequestManager().createClassPrepareRequest();
    loading.addClassFilter(Mailbox.class.getName());
    loading.enable();
    while (true) {
      EventSet events = jvm.eventQueue().remove();
      for (Event event : events) {
        if (event instanceof ClassPrepareEvent loaded) {
          BreakpointRequest post =
              jvm.eventRequestManager()
                  .createBreakpointRequest(
                      loaded.referenceType().methodsByName("post").get(0).location());
          post.addCountFilter(4);
          post.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
          post.enable();
        } else if (event instanceof BreakpointEvent) {
          Thread.sleep(500);
          jvm.dispose();
          return;
        }
      }
      events.resume();
    }
  }
}
