"""The options for AWX's own content."""

from .model import Model
from .types import Flag, Schedule, option


class ContentOptions(Model):
    prune: Flag = option(False, "Deletes from AWX what has left the files, if it was created from them.")
    schedule: Schedule | None = option(
        None, "When to apply the content again, and so undo edits made in AWX, as a cron expression in UTC."
    )
