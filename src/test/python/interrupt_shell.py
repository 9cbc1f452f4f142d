"""Types at the shell's prompt on a terminal, with Ctrl-C during each wait, and prints the screen."""

import fcntl
import os
import pty
import struct
import sys
import termios
import time

child, terminal = pty.fork()
if child == 0:
    fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 40, 200, 0, 0))
    os.execve(sys.argv[1], [sys.argv[1], "shell"], {**os.environ, "TERM": "xterm"})


def enter(line, answer):
    os.write(terminal, line.encode())
    screen = ""
    while answer not in screen:
        more = os.read(terminal, 4096).decode()
        print(more, end="", flush=True)
        screen += more


enter("", "jshell>")
for wait in [
    "world.receive(Buffer.of(new int[1]), 0, 0)",
    "world.receiveObject(String.class, 0, 0)",
    "Request.awaitAll(world.startReceive(Buffer.of(new int[1]), 0, 1))",
]:
    enter(f'{{ System.out.println("wai" + "ting"); {wait}; }}\n', "waiting")
    time.sleep(0.5)
    enter("\x03", "jshell>")
enter("record Point(int x) implements Serializable {}\n", "created")
enter("List.of(Team.class, Collectives.class)\n", "==>")
enter("world.startSendObject(new Point(7), 0, 0)\n", "==>")
enter("world.receiveObject(Point.class, 0, 0)\n", "x=7]")
os.write(terminal, b"/exit\n")
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
