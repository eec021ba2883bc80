"""What can happen to a home, its settings, its secrets and its engine."""

from operator_app.core.problems import Cause, Kind

BAD_SETTINGS = Cause("bad_settings", Kind.REFUSAL, "The settings were not changed: {reason}")
BAD_FILE = Cause("bad_file", Kind.REFUSAL, "{file} cannot be read: {reason}")
BAD_LINE = Cause(
    "bad_line", Kind.REFUSAL, "{file}, line {line}: {reason}", "Nothing was imported."
)
NO_KEYRING = Cause(
    "no_keyring",
    Kind.OUTAGE,
    "This computer has no keyring to keep secrets in, or it is locked",
    "Unlock or install a keyring, or put the secret into the environment variable {variable}.",
    may_blame=False,
)
NO_SECRET = Cause(
    "no_secret",
    Kind.OUTAGE,
    "No secret is saved for “{name}”",
    "Enter it in the settings, or put it into the environment variable {variable}.",
    may_blame=False,
)
HOME_BUSY = Cause(
    "home_busy",
    Kind.REFUSAL,
    "Another engine (process {pid}) already runs in this home",
    "Stop that one first.",
)
NO_ENGINE = Cause("no_engine", Kind.REFUSAL, "The exchange is not running", "Start it first.")
NEWER_HOME = Cause(
    "newer_home",
    Kind.REFUSAL,
    "This home was written by a newer version of Exchange Operator",
    "Install the newer version, or restore a backup made by this one. The home was left untouched.",
)
DAMAGED_HOME = Cause(
    "damaged_home",
    Kind.REFUSAL,
    "The database {file} is damaged",
    "Restore a backup with “exchange-operator restore FILE”. The file was left untouched.",
)
NETWORK_HOME = Cause(
    "network_home",
    Kind.REFUSAL,
    "The home {folder} is on a network drive",
    "A database cannot be kept safely there. Move the folder to a local disk.",
)
DATABASE_TROUBLE = Cause(
    "database_trouble",
    Kind.OUTAGE,
    "The home's database cannot be written: {reason}",
    "Check that the disk has room and that no other program holds the database. "
    "Work goes on by itself afterwards.",
    may_blame=False,
)
ENGINE_STARTED = Cause("engine_started", Kind.NOTICE, "The exchange started")
ENGINE_STOPPED = Cause("engine_stopped", Kind.NOTICE, "The exchange stopped")
ENGINE_RECOVERED = Cause(
    "engine_recovered",
    Kind.CRASH,
    "The last run ended abruptly; {count} interrupted messages run again",
)
SETTINGS_CHANGED = Cause("settings_changed", Kind.NOTICE, "The settings were changed")
