# pyinstaller --noconfirm build_spec/exchange-operator.spec
# makes dist/exchange-operator/, with the console command and the window in one folder.
import sys
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules
from PySide6.QtGui import QImage

root = Path(SPECPATH).parent
sys.path.insert(0, str(root))  # collect from this checkout, whatever is installed

# Users' handlers may import any of the standard library, and the analysis cannot see them.
left_out = {"antigravity", "distutils", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "this"}
left_out |= {"tkinter", "turtle", "turtledemo", "venv"}
standard = [
    name
    for name in sys.stdlib_module_names - left_out
    if not name.startswith("_") and find_spec(name)
]
standard += collect_submodules("email") + collect_submodules("xml") + collect_submodules("urllib")

analysis = Analysis(
    [str(root / "operator_app" / "__main__.py")],
    pathex=[str(root)],
    hiddenimports=[*collect_submodules("operator_app"), *collect_submodules("apprise"), *standard],
    datas=[*collect_data_files("operator_app"), *collect_data_files("apprise")],
    module_collection_mode={"apprise": "pyz+py"},  # it finds its services by listing their files
    excludes=["tkinter", "django", "hypothesis", "mypy", "pytest", "setuptools"],
)
archive = PYZ(analysis.pure)

icon = None
if sys.platform == "win32":
    icon = str(Path(workpath) / "app.ico")
    QImage(str(root / "operator_app" / "ui" / "assets" / "app.svg")).scaled(256, 256).save(icon)

programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in (("exchange-operator", True), ("exchange-operator-window", False))
]
COLLECT(*programs, analysis.binaries, analysis.datas, name="exchange-operator")
