"""Sets up `.venv` and Qt's system libraries, then runs the demo or the tests.

python3 build_spec/bootstrap.py demo [--headless]
python3 build_spec/bootstrap.py test [pytest's options]
python3 build_spec/bootstrap.py setup [EXTRA ...]
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# Debian's and Ubuntu's names. Where one was renamed, the old name still leads to it.
QT_PACKAGES = (
    "fonts-dejavu-core",
    "libdbus-1-3",
    "libegl1",
    "libfontconfig1",
    "libgl1",
    "libglib2.0-0",
    "libgssapi-krb5-2",
    "libxcb-cursor0",
    "libxcb-icccm4",
    "libxcb-image0",
    "libxcb-keysyms1",
    "libxcb-render-util0",
    "libxcb-shape0",
    "libxcb-xinerama0",
    "libxkbcommon-x11-0",
)


def install_system_packages() -> None:
    if not shutil.which("dpkg-query"):
        return
    listing = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n"]
    lines = subprocess.run(listing, capture_output=True, text=True).stdout.splitlines()
    installed = {line.split()[1].removesuffix("t64") for line in lines if line[:10] == "installed "}
    missing = [name for name in QT_PACKAGES if name not in installed]
    if not Path(venv.__file__).parent.with_name("ensurepip").exists():
        missing.append("python3-venv")
    if not missing:
        return
    install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing]
    if os.geteuid() != 0:
        print(
            f"The window needs system packages. Run:\n  sudo {' '.join(install)}", file=sys.stderr
        )
        return
    quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    for command in (["apt-get", "update", "-qq"], install):
        subprocess.run(command, check=True, env=quiet, stdout=sys.stderr)


def install_project(*extras: str) -> None:
    """Does nothing if it has been done for this `pyproject.toml`."""
    state = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()[:16]
    stamps = [VENV / f"installed-{extra}-{state}" for extra in ("kafka", *extras)]
    if all(stamp.exists() for stamp in stamps):
        return
    print("Installing into .venv …", file=sys.stderr)
    if not PYTHON.with_stem("pip").exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    wanted = f".[{','.join(('kafka', *extras))}]"
    subprocess.run([*pip, "--editable", wanted], check=True, cwd=ROOT, stdout=sys.stderr)
    # Commands start sooner, also where Python is told to write no bytecode of its own accord.
    subprocess.run([PYTHON, "-m", "compileall", "-q", ROOT / "operator_app"], check=True)
    for stamp in stamps:
        stamp.touch()


def main(job: str = "", *options: str) -> int:
    extras = {"demo": (), "test": ("test",), "setup": options}
    if job not in extras:
        print(__doc__, file=sys.stderr)
        return 2
    if sys.version_info < (3, 11):  # noqa: UP036 - this is what an older Python gets to see
        print("Exchange Operator needs Python 3.11 or newer.", file=sys.stderr)
        return 2
    install_system_packages()
    install_project(*extras[job])
    if job == "setup":
        return 0
    tests = ["pytest", "-q", "--numprocesses", "logical", "--maxprocesses", "4"]
    module = ["operator_app", "demo"] if job == "demo" else tests
    return subprocess.run([PYTHON, "-m", *module, *options], cwd=ROOT).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except subprocess.CalledProcessError as error:
        sys.exit(f"Set-up failed: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
