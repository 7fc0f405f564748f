"""Calls Hermes's own memory tool over and over, on the home that HERMES_HOME names.

Usage: memory-tool.py COUNT PAUSE_SECONDS. Prints each entry once the tool says that it is saved.
"""

import json
import sys
import time

from tools.memory_tool import load_on_disk_store, memory_tool

store = load_on_disk_store()
for number in range(int(sys.argv[1])):
    entry = f"hermes {number};"
    result = json.loads(memory_tool(action="add", content=entry, store=store))
    assert result["success"] and not result.get("staged"), result
    print(entry, flush=True)
    time.sleep(float(sys.argv[2]))
