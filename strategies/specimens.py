"""A program that holds one construct and nothing else, to learn whether a target has it."""

from dagfuzz.model.profile import Profile
from dagfuzz.model.program import Program
from dagfuzz.model.types import VOID, Type
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.construct import CONSTRUCTS
from dagfuzz.strategies.from_recipe import finish
from dagfuzz.strategies.recipe import Recipe
from dagfuzz.strategies.repertoire import repertoire_of
from dagfuzz.strategies.theme import Theme


def specimen(profile: Profile, name: str, type_: Type = VOID, step: bytes = b"") -> Program:
    """The construct in its plainest form, unless the bytes of a `step` choose another."""
    construct, repertoire = CONSTRUCTS[name], repertoire_of(profile)
    theme = Theme(Recipe((construct.feature,), b"", ()), repertoire)
    theme.types = [repertoire.word if type_ == VOID else type_]
    theme.menu = [(construct, [type_])]
    return finish(Builder(repertoire, theme, [step]))
