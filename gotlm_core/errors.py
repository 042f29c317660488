"""Faults that a user can mend. Their messages name the cause and the remedy."""


class GotlmError(Exception):
    """Shown to the user as it is, without a traceback."""


class InputError(GotlmError, ValueError):
    """A file, text or option that cannot be used."""


class StoredDataError(GotlmError):
    """A model, reference or job that is damaged, too new, or paired with the wrong partner."""


class WriteError(GotlmError, OSError):
    """A file that cannot be written: the disk is full, or the folder is absent or read-only."""


class ServiceError(GotlmError):
    """An outside service could not be reached, or refused."""


class LanguageModelMissing(UserWarning):
    """The work goes on from homologs alone."""


class RowsSkipped(UserWarning):
    """Some rows of a table could not be used; the rest were."""
