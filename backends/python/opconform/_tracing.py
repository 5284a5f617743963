"""Stand-ins for a library's objects, which pass everything on and write it down.

Only the backend's own code holds them. The library gets the real objects, so it runs as ever.
"""

from __future__ import annotations

import inspect
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from ._literals import Unwritable, derived, literal
from ._script import Code, Script, Step
from .arguments import Array

_PLAIN = (bool, int, float, complex, str, bytes)


def _is_plain(value: Any) -> bool:
    if isinstance(value, (tuple, list)):
        return all(map(_is_plain, value))
    return value is None or type(value) in _PLAIN or isinstance(value, (np.generic, np.dtype))


def real(value: Any) -> Any:
    """With every stand-in replaced."""
    if isinstance(value, Traced):
        return value._real
    if isinstance(value, (tuple, list)) and not _is_plain(value):
        return (tuple if isinstance(value, tuple) else list)(map(real, value))
    if isinstance(value, dict):
        return {key: real(item) for key, item in value.items()}
    return value


class Tracer:
    def __init__(self) -> None:
        self.script = Script()
        self.arrays: list[tuple[Code, Array]] = []
        self.in_kernel = False
        self.obstacle = ""
        """Why the script is not what the kernel did, if it is not."""
        self.raised: Step | None = None
        """The last step, if it raised."""
        self.before_step: Callable[[], None] = lambda: None

    def code(self, value: Any) -> Code:
        if isinstance(value, Traced):
            return value._code
        if isinstance(value, (tuple, list)):
            brackets = "[{}]" if isinstance(value, list) else "({},)" if len(value) == 1 else "({})"
            return Code.of(brackets, Code.listed(map(self.code, value)))
        if isinstance(value, dict):
            pairs = (Code.of("{}: {}", *map(self.code, pair)) for pair in value.items())
            return Code.of("{{{}}}", Code.listed(pairs))
        if isinstance(value, slice):
            return Code.of("slice{}", self.code((value.start, value.stop, value.step)))
        if isinstance(value, np.ndarray) and (found := derived(value, self.arrays)):
            return found
        try:
            return Code(literal(value))
        except Unwritable as error:
            if self.in_kernel:
                self.obstacle = str(error)
            return Code("...")

    def stand_in(self, value: Any, code: Code) -> Any:
        if isinstance(value, np.ndarray):
            self.arrays.append((code, value))
            return value
        if _is_plain(value) or (isinstance(value, type) and issubclass(value, BaseException)):
            return value
        if not isinstance(value, (tuple, list)):
            return Traced(self, value, code)
        items = [self.stand_in(item, Code.of(f"{{}}[{i}]", code)) for i, item in enumerate(value)]
        return getattr(value, "_make", type(value))(items)

    def add(self, code: Code, wanted: bool = True, indents: int = 0) -> Step:
        if self.raised is not None and indents >= 0:
            # The kernel caught the exception and went on.
            self.raised.wanted = False
            self.raised = None
        self.script.steps.append(Step(code, wanted, indents))
        return self.script.steps[-1]

    def perform(self, code: Code, action: Callable[[], Any], is_setting: bool = False) -> Any:
        step = self.add(code, wanted=self.in_kernel or is_setting)
        self.before_step()
        try:
            value = action()
        except BaseException:
            self.raised = step
            raise
        if value is not None and _is_plain(value):
            # It only asked; whatever came of the answer is in the later steps.
            step.wanted = is_setting
        return self.stand_in(value, step.result())

    def apply(self, template: str, function: Callable[..., Any], *operands: Any) -> Any:
        code = Code.of(template, *map(self.code, operands))
        return self.perform(code, lambda: function(*map(real, operands)))


class Traced:
    _tracer: Tracer
    _real: Any
    _code: Code

    def __init__(self, tracer: Tracer, value: Any, code: Code) -> None:
        self.__dict__.update(_tracer=tracer, _real=value, _code=code)

    def __getattr__(self, name: str) -> Any:
        if name == "__signature__":
            return inspect.signature(self._real)
        value = getattr(self._real, name)
        if name.startswith("__") and not (callable(value) and hasattr(operator, name)):
            return value
        return self._tracer.stand_in(value, Code.of(f"{{}}.{name}", self._code))

    def __setattr__(self, name: str, value: Any) -> None:
        code = Code.of(f"{{}}.{name} = {{}}", self._code, self._tracer.code(value))
        self._tracer.perform(code, lambda: setattr(self._real, name, real(value)), is_setting=True)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        tracer = self._tracer
        parts = [tracer.code(argument) for argument in arguments]
        parts += [Code.of(f"{key}={{}}", tracer.code(value)) for key, value in keywords.items()]
        name = self._code.text.rpartition(".")[2]
        return tracer.perform(
            Code.of("{}({})", self._code, Code.listed(parts)),
            lambda: self._real(*real(arguments), **real(keywords)),
            is_setting=name.startswith(("set_", "enable_", "disable_", "use_")),
        )

    def __enter__(self) -> Any:
        step = self._tracer.add(self._code, self._tracer.in_kernel, indents=1)
        return self._tracer.stand_in(self._real.__enter__(), step.result())

    def __exit__(self, *exception: object) -> Any:
        self._tracer.add(Code(""), self._tracer.in_kernel, indents=-1)
        return self._real.__exit__(*exception)

    def __iter__(self) -> Any:
        return iter(self._tracer.apply("list({})", list, self))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self._tracer.apply("np.asarray({}, {})", np.asarray, self, dtype)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._tracer.apply("{}[{}] = {}", operator.setitem, self, key, value)

    def __getitem__(self, key: Any) -> Any:
        return self._tracer.apply("{}[{}]", operator.getitem, self, key)

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[Any, ...]:
        return (self._real,)


def _pass_on(name: str, function: Callable[..., Any]) -> None:
    """For a question whose answer is a plain value."""
    setattr(Traced, f"__{name}__", lambda *operands: function(*map(real, operands)))


def _write_down(name: str, template: str) -> None:
    function = getattr(operator, f"__{name}__")
    setattr(Traced, f"__{name}__", lambda *each: each[0]._tracer.apply(template, function, *each))


def _write_down_binary(name: str, sign: str) -> None:
    template = f"({{}}) {sign} {{}}" if sign == "**" else f"{{}} {sign} {{}}"
    function = getattr(operator, f"__{name}__")
    _write_down(name, template)
    _write_down(f"i{name}", f"{{}}.__i{name}__({{}})")
    setattr(Traced, f"__r{name}__", lambda b, a: b._tracer.apply(template, function, a, b))


for _question in (bool, int, float, complex, len, hash, str, repr, format, operator.index):
    _pass_on(_question.__name__, _question)
_pass_on("contains", operator.contains)
_pass_on("instancecheck", lambda kind, value: isinstance(value, kind))
for _name, _template in {"neg": "-{}", "pos": "+{}", "invert": "~{}", "abs": "abs({})"}.items():
    _write_down(_name, _template)
for _name, _sign in {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    _write_down(_name, f"{{}} {_sign} {{}}")
for _name, _sign in {
    **{"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"},
    **{"pow": "**", "matmul": "@", "and": "&", "or": "|", "xor": "^"},
    **{"lshift": "<<", "rshift": ">>"},
}.items():
    _write_down_binary(_name, _sign)
