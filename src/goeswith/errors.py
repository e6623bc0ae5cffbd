"""The one error that front ends show as a message instead of a traceback."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the place and the cure."""


class TooLargeError(InputError):
    """An input is past a stated limit."""


class NotFoundError(InputError):
    """An id names nothing."""


class DamagedError(InputError):
    """A model folder's current version cannot be read."""


class ConflictError(InputError):
    """Another command changed the model folder while this one ran."""


class ChangedMeanwhileError(ConflictError):
    """The other command has finished, so this one could begin again."""


class NotApplicableError(InputError):
    """A model needs photos or text that the catalogue does not have."""
