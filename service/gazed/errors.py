"""Failures that a user can act on. Each message says what happened and what to do next."""


class GazedError(Exception):
    """Shown to the user as it is, with no traceback. `code` names the kind of failure for programs."""

    code = "failed"


class InputError(GazedError):
    """A file, value or request that cannot be used."""

    code = "bad_input"


class LimitError(InputError):
    """Input past one of the limits in `gazed.limits`."""

    code = "too_large"


class NotFoundError(GazedError):
    """No such profile, sample, model or recording."""

    code = "not_found"


class ConflictError(GazedError):
    """A request that does not suit the station's present state."""

    code = "conflict"


class NoEyesError(GazedError):
    """A target with no usable frames. It can be recorded again."""

    code = "no_eyes"


class CalibrationError(GazedError):
    """Samples that give no useful model."""

    code = "fit_failed"


class SourceError(GazedError):
    """A camera, stream or video that gives no frames."""

    code = "source_lost"


class StorageError(GazedError):
    """The data folder cannot be read or written."""

    code = "storage"
