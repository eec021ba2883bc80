"""What can happen to a home, its settings, its secrets and its engine."""

from operator_app.core.problems import Cause, Kind

BAD_SETTINGS = Cause("bad_settings", Kind.REFUSAL, "The settings were not changed: {reason}")
BAD_FILE = Cause("bad_file", Kind.REFUSAL, "{file} cannot be read: {reason}")
BAD_LINE = Cause("bad_line", Kind.REFUSAL, "{file}, line {line}: {reason}", "Nothing was imported.")
NO_RECORD_STORE = Cause(
    "no_record_store",
    Kind.REFUSAL,
    "This node's objects live in another local system, not in the record store",
    "Make the change there.",
)
WHICH_NODE = Cause(
    "which_node", Kind.REFUSAL, "This home has several nodes: {nodes}", "Choose one with --node."
)
NO_SUCH_NODE = Cause("no_such_node", Kind.REFUSAL, "There is no node “{node}”, only: {nodes}")
NODE_NAME_IN_USE = Cause(
    "node_name_in_use",
    Kind.REFUSAL,
    "This home already has messages or objects of a node “{node}”",
    "Choose another name.",
)
NODE_STILL_HEARD = Cause(
    "node_still_heard",
    Kind.REFUSAL,
    "Messages from “{node}” that are not applied yet: {count}",
    "Let them be applied, or discard them, and rename the node then.",
)
NO_SUCH_CHANNEL = Cause("no_such_channel", Kind.REFUSAL, "There is no channel “{channel}”")
NO_SUCH_SECRET = Cause(
    "no_such_secret", Kind.REFUSAL, "“{name}” is not a channel's name, nor one of: {reserved}"
)
EMPTY_SECRET = Cause("empty_secret", Kind.REFUSAL, "The secret is empty, so it was not saved")
NOT_TEXT = Cause(
    "not_text",
    Kind.REFUSAL,
    "{file} is damaged, or its encoding is not clear",
    "Save it as UTF-8. On the command line you can name its encoding instead: --encoding cp866.",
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
NO_BOOT_JOB = Cause(
    "no_boot_job",
    Kind.REFUSAL,
    "The system refused to change the start at boot: {reason}",
    "Show this to the computer's administrator.",
)
TASK_REFUSED = Cause(
    "task_refused",
    Kind.REFUSAL,
    "Windows did not change the scheduled task",
    "It takes an administrator's consent and, to switch it on, this account's password, not a PIN.",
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
UNUSABLE_HOME = Cause(
    "unusable_home",
    Kind.REFUSAL,
    "The folder {folder} cannot be used as a home: {reason}",
    "Choose a folder that belongs to this user and may be written to.",
)
DATABASE_TROUBLE = Cause(
    "database_trouble",
    Kind.OUTAGE,
    "The home's database cannot be written: {reason}",
    "Check that the disk has room and that no other program holds the database. "
    "Work goes on by itself afterwards.",
    may_blame=False,
)
ENGINE_DIED = Cause(
    "engine_died",
    Kind.CRASH,
    "The exchange ended unexpectedly: {reason}",
    "It is started again by itself. Nothing is lost.",
)
DEMO_STALLED = Cause("demo_stalled", Kind.OUTAGE, "The demo's hub or engines did not get going")
ENGINE_STARTED = Cause("engine_started", Kind.NOTICE, "The exchange started")
ENGINE_STOPPED = Cause("engine_stopped", Kind.NOTICE, "The exchange stopped")
ENGINE_RECOVERED = Cause(
    "engine_recovered",
    Kind.CRASH,
    "The last run ended abruptly; {count} interrupted messages run again",
)
SECRET_CHANGED = Cause("secret_changed", Kind.NOTICE, "The secret of “{name}” was changed")
RECORDS_IMPORTED = Cause("records_imported", Kind.NOTICE, "Records imported from {file}: {count}")
SETTING_CHANGED = Cause("setting_changed", Kind.NOTICE, "{setting}: “{old}” → “{new}”")
SETTING_ADDED = Cause("setting_added", Kind.NOTICE, "Added to the settings: {setting}")
SETTING_REMOVED = Cause("setting_removed", Kind.NOTICE, "Removed from the settings: {setting}")
SETTINGS_CHANGED = Cause("settings_changed", Kind.NOTICE, "The settings were changed")
