"""Writes YAML that reads well in a diff, and means the same to every parser."""

import re
from collections.abc import Iterable
from typing import Any

import yaml

from ..objects.scalars import Typed, TypedBool, TypedFloat, TypedInt, unquoted

# Plain, these would be booleans or numbers to Kubernetes or to a YAML 1.2 parser, though not to PyYAML.
_AMBIGUOUS = re.compile(r"[yYnN]|[-+]?[0-9._]+([eE][-+]?[0-9]+)?|[-+]?0[oOxXbB][0-9a-fA-F_]+")
_NO_FOLDING = 2**30


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    style = "|" if "\n" in text else "'" if _AMBIGUOUS.fullmatch(text) or unquoted(text) is not text else None
    if not text.isascii() and re.search("[\x85\u2028\u2029\U00010000-\U0010ffff]", text):
        style = '"'  # The two emitters of PyYAML, and parsers, disagree about these unless they are escaped.
    return yaml.ScalarNode("tag:yaml.org,2002:str", text, style=style)


def _represent_as_typed(dumper: _Dumper, value: Typed) -> yaml.ScalarNode:
    """For input that is written out again, such as an imported stack. Finished objects hold no such value."""
    return yaml.ScalarNode(dumper.resolve(yaml.ScalarNode, value.text, (True, False)), value.text)


_Dumper.add_representer(str, _represent_text)
for _typed in (TypedBool, TypedFloat, TypedInt):
    _Dumper.add_representer(_typed, _represent_as_typed)


def to_yaml(documents: Iterable[Any]) -> str:
    text: str = yaml.dump_all(documents, Dumper=_Dumper, sort_keys=False, width=_NO_FOLDING, allow_unicode=True)
    return text
