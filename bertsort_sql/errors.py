"""The package's errors. Each message names the cause and the fix."""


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
