"""The package's errors. Each message names the cause and the fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class BertsortError(Exception):
    """The root of every error that this package raises on purpose."""


class SettingsError(BertsortError):
    """A setting or an argument is unknown or out of range."""


class DataError(BertsortError):
    """The values or rows cannot be fitted as they are."""


class ModelError(BertsortError):
    """A language model cannot be found, loaded or used."""


class VersionError(BertsortError):
    """Stored data or the dbt macros need another version of this package."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, with its leading space. Empty if no name is close."""
    close = get_close_matches(name, known, n=1)
    return f" Did you mean '{close[0]}'?" if close else ""
