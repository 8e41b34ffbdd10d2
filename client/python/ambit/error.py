from ambit.records import StatusCode


class AmbitError(Exception):
    """A call that the library refused, or the error that ended a world."""

    def __init__(self, code: int, message: str):
        super().__init__(code, message)
        self.code = StatusCode(code)
        self.message = message

    def __str__(self) -> str:
        return f"{self.code.name}: {self.message}"
