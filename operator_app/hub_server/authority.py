"""The hub's own certificate authority.

Offices trust the authority and not the server's certificate, which can so be made anew for another
address without a new invitation.
"""

from pathlib import Path

import filelock

from operator_app.host import certificates
from operator_app.host.home import Home


def authority(home: Home) -> Path:
    """Made at the first call, by the engine or by the window."""
    home.keep_private()
    file = home.path / "hub-authority.pem"
    with filelock.FileLock(home.path / "hub-authority.lock"):
        if not file.exists():
            certificates.make_authority(file)
    return file


def new_server_certificate(home: Home, address: str) -> Path:
    file = home.path / "hub-server.pem"
    certificates.make_server_certificate(file, address, authority(home))
    return file
