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


def first_line(error: BaseException) -> str:
    """Of another library's message."""
    return str(error).strip().partition("\n")[0][:200]


def certificate_fault(error: BaseException | None) -> str:
    """The cause and the cure, if a connection failed because a certificate is not trusted."""
    import ssl

    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    if error is None:
        return ""
    return (
        f"its certificate is not trusted ({getattr(error, 'verify_message', error)}); have it "
        "renewed, or add its issuer to this system's certificates or to SSL_CERT_FILE"
    )
