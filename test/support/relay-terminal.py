"""Runs a command at a pseudo-terminal. Standard input is typed there, and the screen goes to standard output."""
import fcntl
import os
import pty
import select
import struct
import sys
import termios

pid, terminal = pty.fork()
if pid == 0:
    os.execvp(sys.argv[1], sys.argv[1:])
fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 200, 0, 0))
print(pid, flush=True)

other_end = {terminal: 1, 0: terminal}
try:
    while (source := select.select(list(other_end), [], [])[0][0]) is not None and (chunk := os.read(source, 65536)):
        os.write(other_end[source], chunk)
except OSError:
    pass  # Linux reports a closed terminal as an error.
os.close(terminal)
os.waitpid(pid, 0)
