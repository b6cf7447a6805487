"""A compiler's own list of its options, which says what each takes as a value."""

import re
from typing import NamedTuple

from dagfuzz.formats.llc_options import refusal, split_option
from dagfuzz.llvm.rejection import UnhonouredSetting, did_you_mean

_ENTRY = re.compile(r"^ {2,6}--?(\w[\w.+-]*)(?:\[?[= ]<([^>\n]*))?.*((?:\n {4}=.*)*)", re.MULTILINE)
_CHOICE = re.compile(r"^ {4}=(\S*)", re.MULTILINE)
# The values that cannot be the name of a file. An out-of-tree option may call a file anything.
_NO_FILE = re.compile(r"|u?int|u?long|number|N|x|seed|pattern|regex")
_SWITCH_VALUE = re.compile(r"(true|false|-?\d+)?", re.IGNORECASE)


class Option(NamedTuple):
    value: str  # as the help calls it: "uint", "filename"; empty for a switch
    choices: tuple[str, ...]


class OptionTable:
    def __init__(self, help_text: str) -> None:
        entries = _ENTRY.findall(help_text)
        self._options = {
            name: Option(value, tuple(_CHOICE.findall(choices))) for name, value, choices in entries
        }
        # An option whose value may be left out is listed both ways.
        self._switches = {name for name, value, _ in entries if not value}

    def __contains__(self, name: str) -> bool:
        return name in self._options

    def suggestion(self, name: str, others: tuple[str, ...] = ()) -> str:
        known = (f"-{each}" for each in (*self._options, *others))
        return did_you_mean(f"-{name}", known, cutoff=0.85)  # of thousands, some are always alike

    def value_suggestion(self, name: str, value: str) -> str:
        choices = self._options[name].choices if name in self._options else ()
        return did_you_mean(value, choices) or (f"; it takes {', '.join(choices)}" * bool(choices))

    def require_harmless(self, argument: str) -> None:
        """Refuses an option from a file, unless its value cannot be the name of another file."""
        name, value = split_option(argument)
        option = self._options.get(name)
        # A few switches are too well hidden to be listed.
        if (option is None or name in self._switches) and _SWITCH_VALUE.fullmatch(value):
            return
        if option is None:
            raise UnhonouredSetting(refusal(argument) + self.suggestion(name))
        if not value:  # LLVM would take the next word of its command line
            raise UnhonouredSetting(f"{argument} needs a value")
        if not option.choices and not _NO_FILE.fullmatch(option.value):
            raise UnhonouredSetting(refusal(argument))
