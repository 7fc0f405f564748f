"""Keeps a test's Hermes inside its sandbox, which is $HOME.

Hermes's updater and uninstaller stop every gateway and dashboard on the machine, and change its services and
/usr/local/bin. Those may be another test's, or the developer's own.
"""

import os
import sys

SANDBOX = os.environ["HOME"]
list_folder = os.listdir


def is_inside(pid):
    try:
        import psutil

        return psutil.Process(abs(int(pid))).environ().get("HOME") == SANDBOX
    except Exception:
        return False


def list_own(path="."):
    names = list_folder(path)
    return [name for name in names if not name.isdigit() or is_inside(name)] if path == "/proc" else names


def guard(event, args):
    if event == "os.kill" and args[1] != 0 and not is_inside(args[0]):
        raise ProcessLookupError(f"Process {args[0]} is not in the sandbox")
    if event == "subprocess.Popen" and os.path.basename(args[0]) in ("systemctl", "launchctl", "sudo", "ps"):
        raise FileNotFoundError(f"{args[0]} is not in the sandbox")
    if event == "os.remove" and str(args[0]).startswith(("/usr/", "/etc/", "/Applications/")):
        raise PermissionError(f"{args[0]} is not in the sandbox")


os.listdir = list_own
sys.addaudithook(guard)
