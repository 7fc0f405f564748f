"""Runs a command at a pseudo-terminal, types KEYS once it has printed PROMPT, and ends with its exit code."""
import os
import pty
import sys

prompt, keys, *command = sys.argv[1:]
pid, terminal = pty.fork()
if pid == 0:
    os.execvp(command[0], command)

shown = b""
typed = False
try:
    while chunk := os.read(terminal, 4096):
        shown += chunk
        if not typed and prompt.encode() in shown:
            typed = os.write(terminal, keys.encode())
except OSError:
    pass  # Linux reports a closed terminal as an error.
sys.stdout.buffer.write(shown)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
