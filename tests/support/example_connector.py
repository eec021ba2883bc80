"""The connector that docs/connectors.md builds."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/connectors.md").read_text("utf-8")


def write_example(root):
    """Writes each block of code to the file that its first line names."""
    for name, code in re.findall(r"^```python\n# (\S+)\n(.*?)^```", PAGE, re.M | re.S):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(code, "utf-8")
