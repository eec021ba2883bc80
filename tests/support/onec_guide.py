"""The code and the settings of docs/one-c.md, taken from that page."""

import re
from pathlib import Path

GUIDE = (Path(__file__).parents[2] / "docs" / "one-c.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)


def settings_file(onec_url, postgres_url):
    text = blocks("toml")[0]
    text = text.replace("https://erp.example/trade/odata/standard.odata/", onec_url)
    return text.replace("postgresql://shop@db.example/shop", postgres_url)
