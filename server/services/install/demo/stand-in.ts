// A small stand-in for Hermes, for the demo and the tests. It has the commands, files and log lines that memdesk
// relies on, and none of the agent. A file in the home's stand-in-hooks/ runs at the moment of that name.

export const MAIN_MODULE = String.raw`"""A stand-in for Hermes Agent."""
import json, os, re, shutil, signal, subprocess, sys, time
from pathlib import Path

from hermes_cli import __version__
from hermes_cli.config_defaults import DEFAULT_CONFIG

SOURCE = Path(__file__).resolve().parent.parent
HOME = Path(os.environ["HERMES_HOME"])
ROOT = HOME.parent.parent if HOME.parent.name == "profiles" else HOME
HOMES = [ROOT, *sorted(ROOT.glob("profiles/*"))]


def hook(name):
    file = ROOT / "stand-in-hooks" / f"{name}.py"
    if file.exists():
        exec(file.read_text(), globals())


def git(*args):
    return subprocess.run(["git", *args], cwd=SOURCE, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def is_managed():
    return (SOURCE / "pm" / "lock.json").exists()


def relaunch(home, *args):
    """The arguments that start the code as it is on disk now."""
    own = SOURCE / (".hermes/bin/hermes" if is_managed() else "venv/bin/hermes")
    return {"args": [str(own), *args], "env": {**os.environ, "HERMES_HOME": str(home)}, "cwd": home}


def read_stat(pid):
    file = Path(f"/proc/{pid}/stat")
    return file.read_text().rsplit(") ", 1)[1].split() if file.exists() else None


def is_alive(pid):
    try:
        os.kill(pid, 0)
        return (read_stat(pid) or "R")[0] != "Z"
    except OSError:
        return False


def read_pid(file):
    try:
        pid = json.loads(file.read_text())["pid"]
        return pid if is_alive(pid) else None
    except (OSError, ValueError):
        return None


def run_gateway():
    hook("gateway")
    stat = read_stat(os.getpid())
    record = {"pid": os.getpid(), "kind": "hermes-gateway", "start_time": stat and int(stat[19]), "hermes_home": str(HOME)}
    code = {"code_sha": git("rev-parse", "HEAD")} if is_managed() else {}
    state = {**record, **code, "gateway_state": "running", "platforms": {}, "version": __version__}
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    (HOME / "gateway_state.json").write_text(json.dumps(state))
    (HOME / "gateway.pid").write_text(json.dumps(record))
    try:
        # It lasts as long as the program that is showing the demo.
        while read_pid(ROOT / "stand-in-owner.json"):
            time.sleep(0.5)
    finally:
        (HOME / "gateway.pid").unlink(missing_ok=True)


def stop_gateway(home):
    pid = read_pid(home / "gateway.pid")
    if pid:
        os.kill(pid, signal.SIGTERM)
        while is_alive(pid):
            time.sleep(0.02)
    return pid


def gateway(action):
    if stop_gateway(HOME):
        print("✓ Stopped gateway for this profile")
    if action != "stop":
        print("Starting gateway...", flush=True)
        run_gateway()


def migrate():
    hook("migrate")
    file, latest = HOME / "config.yaml", DEFAULT_CONFIG["_config_version"]
    if file.exists():
        text, count = re.subn(rb"(?m)^_config_version: *\d+", b"_config_version: %d" % latest, file.read_bytes())
        file.write_bytes(text if count else text.rstrip(b"\n") + b"\n_config_version: %d\n" % latest)
    print(f"  ✓ Config format updated (v{latest})")
    hook("migrated")


def move_code(branch):
    before = git("rev-parse", "HEAD")
    print("→ Fetching updates...")
    git("fetch", "--quiet", "--tags", "origin", f"+{branch}:refs/remotes/origin/{branch}")
    globals()["TARGET"] = f"origin/{branch}"
    hook("fetched")
    if git("rev-list", "--count", f"HEAD..{TARGET}") == "0":
        return False
    print("→ Pulling updates...")
    git("reset", "--quiet", "--hard", TARGET)
    for name in ["hermes_cli/main.py", "run_agent.py"]:
        try:
            compile((SOURCE / name).read_bytes(), name, "exec")
        except SyntaxError as error:
            git("reset", "--quiet", "--hard", before)
            sys.exit(f"✗ Pulled code has a syntax error, and was taken back.\n  SyntaxError: {error}")
    for cache in [*SOURCE.glob("__pycache__"), *SOURCE.glob("*/__pycache__")]:
        shutil.rmtree(cache)
    return True


def install_dependencies():
    print("→ Updating Python dependencies...")
    marker = SOURCE / ".update-incomplete"
    marker.touch()
    hook("dependencies")
    pip = ["uv", "pip"] if shutil.which("uv") else [sys.executable, "-m", "pip"]
    command = [sys.executable, "-m", "pm.cli", "install"] if is_managed() else [*pip, "install", "--quiet", "-e", ".[all]"]
    if subprocess.run(command, cwd=SOURCE, env={**os.environ, "VIRTUAL_ENV": sys.prefix}).returncode:
        sys.exit("✗ The dependencies failed to install.")
    marker.unlink()


def restart_gateways():
    hook("restart")
    for home in HOMES:
        if stop_gateway(home):
            subprocess.Popen(**relaunch(home, "gateway", "run"), start_new_session=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            print(f"  ✓ Restarted the gateway in {home.name}")


def write_receipt(outcome="success", **fields):
    folder = ROOT / "logs" / "update_receipts"
    folder.mkdir(parents=True, exist_ok=True)
    receipt = {"schema": 1, "outcome": outcome, "action_id": os.environ.get("HERMES_ACTION_ID"), **fields}
    (folder / f"update_{time.strftime('%Y%m%d_%H%M%S')}_{os.getpid()}.json").write_text(json.dumps(receipt))


def update(args):
    hook("update")
    marker = ROOT / ".hermes-update-in-progress"
    if marker.exists() and marker.read_text().split()[0] != os.environ.get("HERMES_UPDATE_HANDOFF_PID"):
        print("✗ Another update is running.")
        sys.exit(2)
    if not move_code(args[args.index("--branch") + 1] if "--branch" in args else "main"):
        return print("✓ Already up to date!")
    hook("pulled")
    install_dependencies()
    print("→ Checking configuration for new options...")
    for home in HOMES:
        subprocess.run(**relaunch(home, "config", "migrate"))
    print("✓ Update complete!")
    restart_gateways()
    if is_managed():
        write_receipt(steps=[{"name": "dependency_sync", "ok": True, "detail": ""}])


def uninstall(args):
    hook("uninstall")
    shutil.rmtree(SOURCE)
    print(f"✓ Removed {SOURCE}")
    if "--full" in args:
        shutil.rmtree(HOME)


def main():
    args = sys.argv[3:] if sys.argv[1:2] == ["-p"] else sys.argv[1:]
    if args[:1] == ["update"]:
        update(args)
    elif args[:2] == ["config", "migrate"]:
        migrate()
    elif args[:1] == ["gateway"]:
        gateway(args[1])
    elif args[:1] == ["uninstall"]:
        uninstall(args)
    elif args == ["--version"]:
        print(f"Hermes Agent stand-in v{__version__}")
    else:
        print(f"'{' '.join(args)}' is not part of the demo.", file=sys.stderr)
        sys.exit(2)
`;

/** A build backend in the tree, so that pip and uv install the stand-in with nothing to download. */
export const BUILD_BACKEND = String.raw`"""Builds an editable wheel of the stand-in."""
import re, zipfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parent


def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    version = re.search(r'"(.+)"', (SOURCE / "hermes_cli" / "__init__.py").read_text())[1]
    requires = "".join(f"Requires-Dist: {line}\n" for line in (SOURCE / "requires.txt").read_text().splitlines())
    info = f"hermes_agent-{version}.dist-info"
    files = {
        "hermes_agent.pth": f"{SOURCE}\n",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: hermes-agent\nVersion: {version}\nProvides-Extra: all\n{requires}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nGenerator: stand-in\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": "[console_scripts]\nhermes = hermes_cli.main:main\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{name},,\n" for name in [*files, f"{info}/RECORD"])
    name = f"hermes_agent-{version}-py3-none-any.whl"
    with zipfile.ZipFile(Path(wheel_directory) / name, "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
    return name


build_wheel = build_editable
`;

/** Makes the checkout's venv, and installs the stand-in as pip would. That takes a moment, where pip takes seconds. */
export const MAKE_VENV = String.raw`
import importlib.util, json, runpy, shutil, sys, tempfile, venv, zipfile
from pathlib import Path

source = Path(sys.argv[1]).resolve()
pip = importlib.util.find_spec("pip")
venv.create(source / "venv", symlinks=True, with_pip=pip is None)
packages = next(source.glob("venv/lib/python*/site-packages"))
if pip:
    shutil.copytree(Path(pip.origin).parent, packages / "pip")

with tempfile.TemporaryDirectory() as folder:
    wheel = runpy.run_path(str(source / "build_backend.py"))["build_editable"](folder)
    zipfile.ZipFile(Path(folder) / wheel).extractall(packages)
info = next(packages.glob("hermes_agent-*.dist-info"))
(info / "direct_url.json").write_text(json.dumps({"dir_info": {"editable": True}, "url": source.as_uri()}))
launcher = source / "venv" / "bin" / "hermes"
# Through the shell, since a first line cannot name a program whose path has a space.
launcher.write_text(f"""#!/bin/sh\n'''exec' "{launcher.parent / 'python'}" "$0" "$@"\n' '''\nfrom hermes_cli.main import main\nmain()\n""")
launcher.chmod(0o755)
with open(info / "RECORD", "a") as record:
    record.write(f"{info.name}/direct_url.json,,\n../../../bin/hermes,,\n")
`;
