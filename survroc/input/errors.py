"""Errors whose remedy is one thing in Python and another on the command line."""


class InputError(ValueError):
    """A cause, with a remedy for each way of using survroc. As text it gives Python's."""

    def __init__(self, cause: str, in_python: str, on_command_line: str) -> None:
        super().__init__(cause, in_python, on_command_line)  # all three, so that it can be pickled
        self.in_python = f"{cause} {in_python}"
        self.on_command_line = f"{cause} {on_command_line}"

    def __str__(self) -> str:
        return self.in_python


class UnorderedError(InputError):
    """Categories without an order were given where numbers are needed."""
