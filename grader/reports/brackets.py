"""Drop the round brackets that change nothing, which formatters add and remove.

It works on tokens, since a student's code is never parsed outside the sandbox.
"""

from dataclasses import dataclass

# From the loosest to the tightest. A sign that is not here separates statements or their parts.
_LEVELS = [
    *(", for", "lambda :=", "if else", "or", "and", "not", "< > <= >= == != in is"),
    *("|", "^", "&", "<< >>", "+ -", "* / // % @", "~", "**"),
]
_BINDING = {sign: at for at, level in enumerate(_LEVELS, 1) for sign in level.split()}
_COMMA, _COMPARISON, _PREFIX, _POWER = (_BINDING[sign] for sign in (",", "==", "~", "**"))
_TIGHTEST = _POWER + 1
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")
_STATEMENT_WORDS = {"return", "yield", "while", "elif", "assert", "raise", "del", "import", "with"}


@dataclass
class _Pair:
    start: int
    loosest: int = _TIGHTEST  # The binding of the loosest operator directly inside.


def without_idle_brackets(tokens: list[str]) -> list[str]:
    """For one statement. `(a * b) - c` loses its brackets, while `(a - b) * c` keeps them."""
    tokens = [
        token
        for token, after in zip(tokens, [*tokens[1:], ""], strict=True)
        if not (token == "," and after in _CLOSING)
    ]
    bindings = _bindings(tokens)
    idle: set[int] = set()
    pairs = [_Pair(-1)]
    for at, token in enumerate(tokens):
        if token in _OPENING:
            pairs.append(_Pair(at))
        elif token in _CLOSING and len(pairs) > 1:
            pair = pairs.pop()
            if tokens[pair.start] == "(" and _is_idle(pair, at, tokens, bindings):
                idle |= {pair.start, at}
                pairs[-1].loosest = min(pairs[-1].loosest, pair.loosest)
        elif bindings[at]:
            pairs[-1].loosest = min(pairs[-1].loosest, bindings[at])
    return [token for at, token in enumerate(tokens) if at not in idle]


def _bindings(tokens: list[str]) -> list[int]:
    """How tightly each token binds its neighbours. It is 0 for one that is no operator."""
    found = []
    for at, token in enumerate(tokens):
        follows_a_value = at > 0 and _ends_a_value(tokens[at - 1])
        if at == 0 and token in ("if", "for", "else"):
            found.append(0)
        elif token in ("+", "-") and not follows_a_value:
            found.append(_PREFIX)
        elif token == "not" and (follows_a_value or tokens[at - 1 : at] == ["is"]):
            found.append(_COMPARISON)
        elif token == "in" and tokens[0] == "for" and "in" not in tokens[:at]:
            found.append(0)
        else:
            found.append(_BINDING.get(token, 0))
    return found


def _ends_a_value(token: str) -> bool:
    is_operand = token[0].isalnum() or token[0] in '_"'
    return token in _CLOSING or (
        is_operand and not (token in _BINDING or token in _STATEMENT_WORDS)
    )


def _is_idle(pair: _Pair, end: int, tokens: list[str], bindings: list[int]) -> bool:
    before = tokens[pair.start - 1] if pair.start else "="
    after = tokens[end + 1] if end + 1 < len(tokens) else "="
    if _ends_a_value(before) or end == pair.start + 1:  # A call, or an empty tuple.
        return False
    left = _COMMA if before in _OPENING else bindings[pair.start - 1] if pair.start else 0
    right = _COMMA if after in _CLOSING else bindings[end + 1] if after != "=" else 0
    if after in (".", "(", "["):
        return pair.loosest == _TIGHTEST
    # Most operators go from left to right, so (a - b) - c is a - b - c.
    chains = pair.loosest == right and right not in (_COMMA, _COMPARISON, _POWER, _BINDING["if"])
    return pair.loosest > left and (pair.loosest > right or chains)
