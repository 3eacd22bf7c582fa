"""The exceptions that the native module raises."""


class SnowmintError(Exception):
    """Any error from snowmint. The message gives the value, the cause and the fix."""

    __module__ = "snowmint"

    code: str
    """What went wrong, such as "invalid_id". Codes never change; messages may."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.code, *self.args), self.__dict__


class InputError(SnowmintError, ValueError):
    """An error in an argument. Catch it as SnowmintError or as ValueError."""
