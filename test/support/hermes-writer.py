"""Stands in for Hermes's memory tool: flock, re-read, append, write aside, sync, rename.

Usage: hermes-writer.py FILE COUNT PAUSE_SECONDS. Prints each entry once it is saved.
"""

import fcntl
import os
import sys
import time

path, count, pause = sys.argv[1], int(sys.argv[2]), float(sys.argv[3])
for number in range(count):
    entry = f"hermes {os.getpid()} {number}"
    with open(path + ".lock", "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with open(path, encoding="utf-8") as store:
            entries = [text for text in store.read().split("\n§\n") if text]
        temporary = os.path.join(os.path.dirname(path), ".mem_writer.tmp")
        with open(temporary, "w", encoding="utf-8") as store:
            store.write("\n§\n".join(entries + [entry]))
            store.flush()
            os.fsync(store.fileno())
        os.replace(temporary, path)
    print(entry, flush=True)
    time.sleep(pause)
