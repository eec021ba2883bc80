import os
from pathlib import Path

import pytest
from hypothesis import settings

# No test may touch the keyring, the home or the screen of whoever runs it.
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_default_home(tmp_path, monkeypatch):
    monkeypatch.setenv("EXCHANGE_OPERATOR_HOME", str(tmp_path / "default-home"))


@pytest.fixture(scope="session")
def samples():
    folder = os.environ.get("EXCHANGE_OPERATOR_SAMPLES")
    if not folder:
        pytest.skip("EXCHANGE_OPERATOR_SAMPLES is not set")
    return Path(folder)
