"""Packs a desktop folder for Windows into dist/exchange-operator-setup.exe. It needs NSIS.

python build_spec/installer.py dist/exchange-operator
"""

import shutil
import subprocess
import sys
from pathlib import Path

from operator_app import __version__

ROOT = Path(__file__).resolve().parent.parent
MAKENSIS = shutil.which("makensis") or r"C:\Program Files (x86)\NSIS\makensis.exe"


def main(folder: str) -> int:
    installer = ROOT / "dist" / "exchange-operator-setup.exe"
    installer.parent.mkdir(exist_ok=True)
    values = {"FOLDER": Path(folder).resolve(), "VERSION": __version__, "INSTALLER": installer}
    options = ["-V2", "-INPUTCHARSET", "UTF8", *(f"-D{name}={it}" for name, it in values.items())]
    return subprocess.call([MAKENSIS, *options, ROOT / "build_spec" / "installer.nsi"])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
