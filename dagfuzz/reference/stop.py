"""How the engine ends where LLVM would abort."""

from dagfuzz.model.trace import Diagnostic


class CompilerAbort(Exception):
    """The engine cannot go on. It ends the trace, and never reaches the engine's caller."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic.summary)
        self.diagnostic = diagnostic


def assertion(message: str) -> CompilerAbort:
    """One of LLVM's assertions, in LLVM's words."""
    return CompilerAbort(
        Diagnostic("assertion", message, f'Assertion `false && "{message}"\' failed.')
    )
