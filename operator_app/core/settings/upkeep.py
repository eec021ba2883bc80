"""How a home is kept healthy."""

from typing import Annotated

from msgspec import Meta

from operator_app.core.settings.base import ADVANCED, FOLDER, Section


class UpkeepSettings(Section, frozen=True, kw_only=True):
    keep_days: Annotated[
        float,
        Meta(
            ge=0,
            le=36500,
            title="Keep finished work, days",
            description="Failed and waiting messages are kept until they are dealt with",
        ),
    ] = 30.0
    backup_hours: Annotated[
        float, Meta(ge=0, le=8760, title="Back up every, hours", description="0 makes no backups")
    ] = 24.0
    backups_kept: Annotated[int, Meta(ge=1, le=1000, title="Backups to keep")] = 3
    backup_folder: Annotated[
        str,
        Meta(
            min_length=1,
            title="Folder for backups",
            description="Best on another disk. A relative name is in the data folder",
            extra=FOLDER,
        ),
    ] = "backups"
    compare_by_itself: Annotated[
        bool,
        Meta(
            title="Compare the systems by itself",
            description="Every night, and after an event in which changes may have been lost",
        ),
    ] = True
    compare_hour: Annotated[int, Meta(ge=0, le=23, title="Hour of the nightly comparison")] = 3
    not_compared: Annotated[
        tuple[str, ...], Meta(title="Types that are not compared", extra=ADVANCED)
    ] = ()
    least_free_mb: Annotated[
        int,
        Meta(
            ge=0,
            le=2**30,
            title="Pause receiving below, MB",
            description="Free space on the disk of the data folder",
            extra=ADVANCED,
        ),
    ] = 200
