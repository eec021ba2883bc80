"""Log files in the home: rotated, and free of secrets."""

import logging
from logging.handlers import RotatingFileHandler

from operator_app.host.home import Home
from operator_app.host.secrets import scrub

FILE_BYTES = 5 * 2**20
OLD_FILES = 4


class _ScrubbingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return scrub(super().format(record))


def log_to(home: Home, name: str) -> None:
    """Each kind of process has its own file, because two cannot rotate one."""
    path = home.folder("logs") / f"{name}.log"
    handler = RotatingFileHandler(path, "a", FILE_BYTES, OLD_FILES, "utf-8", delay=True)
    handler.setFormatter(_ScrubbingFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("operator_app").setLevel(logging.INFO)
    logging.captureWarnings(True)
