"""The library's statuses as exceptions. Each is a pendula.Error, and also the built-in exception of its kind."""


class Error(Exception):
    """Anything that Pendula refuses or fails to do."""

    status = 0  # the pnd_status, if the library gave one


class InputError(Error, ValueError):
    """A value, an option or a scene makes no sense."""


class UnknownKeyError(InputError, KeyError):
    """There is no such key."""

    __str__ = Exception.__str__  # KeyError would quote the sentence


class WrongTypeError(InputError, TypeError):
    """An argument is not the kind of thing that is wanted."""


class FileError(InputError, OSError):
    """A file or a link is missing, unreadable or malformed."""


class RunError(Error, RuntimeError):
    """The input was sound, but the run failed: it blew up or stalled, or there is no solution."""


class OutOfMemoryError(RunError, MemoryError):
    """There is not enough memory."""


class Note(UserWarning):
    """What the command line says on standard error beside a result, such as that a run has passed its horizon."""


def from_status(status: int, text: str) -> Error:
    usual = InputError if status < 100 else RunError
    error = {2: UnknownKeyError, 5: FileError, 100: OutOfMemoryError}.get(status, usual)(text)
    error.status = status
    return error
