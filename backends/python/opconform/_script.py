"""The calls that a kernel makes to its library, kept as the lines of a script."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field


@dataclass(eq=False)
class Code:
    """An expression, and the steps whose results it names."""

    text: str
    needs: tuple[Step, ...] = ()

    @staticmethod
    def of(template: str, *parts: Code) -> Code:
        needs = tuple(step for part in parts for step in part.needs)
        return Code(template.format(*(part.text for part in parts)), needs)

    @staticmethod
    def listed(parts: Iterable[Code]) -> Code:
        items = list(parts)
        return Code.of(", ".join(["{}"] * len(items)), *items)


@dataclass(eq=False)
class Step:
    code: Code
    wanted: bool
    """Whether it is written even if no other step uses its result."""
    indents: int = 0
    """1 where a `with` block opens, and -1 where it closes."""

    def result(self) -> Code:
        # NUL is in no literal, so this cannot be confused with a user's text.
        return Code(f"\0{id(self)}\0", (self,))


@dataclass
class Script:
    imports: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)

    def text(self) -> str:
        """The imports, and a function `run` that takes nothing."""
        imports = "".join(f"import {name}\n" for name in dict.fromkeys(self.imports))
        body = "".join(f"    {line}\n" for line in self._lines())
        return f"{imports}def run():\n{body}"

    def _used(self) -> set[Step]:
        used: set[Step] = set()
        for step in reversed(self.steps):
            if step.wanted or step in used:
                used.update(step.code.needs)
        return used

    def _lines(self) -> Iterator[str]:
        used = self._used()
        names: dict[str, str] = {}
        depth = 0
        block_is_empty = True
        for step in self.steps:
            if not step.wanted and step not in used:
                continue
            if step.indents >= 0:
                parts = step.code.text.split("\0")
                parts[1::2] = [names[key] for key in parts[1::2]]
                line = "".join(parts)
                if step in used:
                    name = names[str(id(step))] = f"v{len(names)}"
                    line = f"{line} as {name}" if step.indents else f"{name} = {line}"
                yield "    " * depth + (f"with {line}:" if step.indents else line)
            elif block_is_empty:
                yield "    " * depth + "pass"
            block_is_empty = step.indents > 0
            depth += step.indents
        if block_is_empty:
            yield "    " * depth + "pass"
