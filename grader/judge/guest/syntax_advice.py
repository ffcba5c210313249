"""What a beginner is told about a line that Python cannot read, and where on it to look."""

import re
from typing import NamedTuple

from .advice import _


class SyntaxRule(NamedTuple):
    """It fits if the line, less its strings, holds `code`, and Python's message holds `message`.

    Where `code` has a group, that is the place to mark. Otherwise Python's own place is.
    """

    code: str
    message: str
    said: str


_AT_THE_START = " at the start"
_BLOCK = r"^\s*(?:if|elif|while)\b"
_KEYWORDS = "class|def|from|in|is|if|for|while|lambda|global|pass|try|with|not|and|or|del|as|return"
_RULES = [
    SyntaxRule(
        "([“”‘’])",
        "",
        _("These quotes are curly, as a word processor writes them. Python needs straight ones."),
    ),
    SyntaxRule(
        "([–—−‐‑])",
        "",
        _(
            "This dash was pasted from a document. Type the minus sign of your keyboard in its "
            "place."
        ),
    ),
    SyntaxRule(
        "",
        "invalid (non-printable )?character",
        _(
            "Python does not know this character. It may have been pasted. Delete it, and type it "
            "again."
        ),
    ),
    SyntaxRule(r"^\s*(>>>)", "", _("`>>>` only marks an example. It is no part of a program.")),
    SyntaxRule("", "tabs", _("The indentation mixes tabs and spaces. Use only spaces.")),
    SyntaxRule(
        "", "unterminated|EOL while", _("The quotes that open on this line are never closed.")
    ),
    SyntaxRule(
        r"\w(\+\+|--)\s*(?:;|\)|$)", "", _("Python has no `++` or `--`. It has `+=` and `-=`.")
    ),
    SyntaxRule(
        r"(\|\||&&)", "", _("Python has no `||` or `&&`. It uses the words `or` and `and`.")
    ),
    SyntaxRule(
        r"(?<![=!<>])(=[<>!])", "", _("In `<=`, `>=` and `!=`, the equals sign comes second.")
    ),
    SyntaxRule(
        r"(<>|===|!==|[<>=!] =)",
        "",
        _(
            "Python has no such sign. It compares with `==`, `!=`, `<=` and `>=`, with no space "
            "inside."
        ),
    ),
    SyntaxRule(r"(!)(?!=)", "", _("Python has no `!` for the opposite. It uses the word `not`.")),
    SyntaxRule(r"^\s*(else\s*if|elsif)\b", "", _("In Python, `else if` is one word: `elif`.")),
    SyntaxRule(
        r"^\s*else\s+([^:\s])",
        "",
        _("`else` takes no condition. For one more condition, Python has `elif`."),
    ),
    SyntaxRule(_BLOCK + r"\s*(:)", "", _("A condition is missing before the `:`.")),
    SyntaxRule(
        r"\bfor\s*\(.*;",
        "",
        _("Python's `for` has no three parts. It goes through a list or a `range`."),
    ),
    SyntaxRule(
        r"^\s*(for)\b(?!.*\bin\b)",
        "",
        _("A `for` needs the word `in`, between its variable and what it goes through."),
    ),
    SyntaxRule(
        r"^\s*((?:int|bool(?:ean)?|float|double|String|var|let)(?:\[\])?)\s+\w+\s*(?:=|;|$)",
        "",
        _("In Python, no type goes before a variable. Giving it a value creates it."),
    ),
    SyntaxRule(r"^\s*(//)", "", _("In Python, a comment begins with `#`.")),
    SyntaxRule(
        r"\)\s*\{\s*$|^\s*\}\s*$",
        "invalid syntax|unmatched|expected|never closed",
        _("Python marks a block with `:` and indentation, not with braces."),
    ),
    SyntaxRule(
        r"^\s*(If|Elif|Else|For|While|Def|Return|Class|Import|IF|FOR|ELSE|WHILE)\b(?!\s*=)",
        "",
        _("Python writes this word in small letters."),
    ),
    SyntaxRule(r"\s(AND|OR|NOT|And|Or|Not)\s", "", _("Python writes this word in small letters.")),
    SyntaxRule(r"^\s*print\s+([^\s(=])", "", _("`print` needs brackets around what it prints.")),
    SyntaxRule(
        r"^(?!(?:def|if|elif|for|while|class|with|except)\b)(\w)\w*\(.*\).*:\s*$",
        "",
        _("A function's first line begins with `def`."),
    ),
    SyntaxRule(
        r"^\s*def\s+\w+\s*(:)",
        "",
        _("A function's name is followed by brackets, even if it has no parameters."),
    ),
    SyntaxRule(
        rf"^\s*({_KEYWORDS})\s*[-+]?=(?!=)",
        "",
        _("This word belongs to Python, so a variable cannot have it for a name."),
    ),
    SyntaxRule("", "unmatched", _("This bracket closes one that was never opened.")),
    SyntaxRule(
        "",
        "does not match opening",
        _("This bracket is not of the same kind as the one that it closes."),
    ),
    SyntaxRule("", "never closed", _("A bracket that opens on this line is never closed.")),
    SyntaxRule(
        _BLOCK + r".*?[^=!<>](=)[^=]",
        "'=='|invalid syntax|cannot assign",
        _("`=` gives a value. To compare, Python uses `==`."),
    ),
    SyntaxRule(
        r"\b(?:and|or)\s+([<>]|[=!]=)",
        "",
        _("Each side of `and` or `or` must be a whole condition, with its own value to compare."),
    ),
    SyntaxRule(
        r"^\s*(?:if|elif|else|for|while|def|class)\b.*(;)\s*$",
        "",
        _("This line opens a block, so it must end with `:`."),
    ),
    SyntaxRule(
        r"^[^:]*$|[^:\s]\s*$",
        "expected ':'",
        _("This line opens a block, so it must end with `:`."),
    ),
    SyntaxRule(
        "",
        "forgot a comma",
        _("Two values stand side by side here. A comma or an operator is missing between them."),
    ),
    SyntaxRule(
        "",
        "'(break|continue)'.* loop",
        _("`break` and `continue` only work inside a loop, and this line is in none."),
    ),
    SyntaxRule(
        "", "outside function", _("This `return` is outside any function. Look at its indentation.")
    ),
    SyntaxRule(
        "",
        "expected an indented block",
        _("After a line that ends with `:`, at least one line must be indented further."),
    ),
    SyntaxRule(
        "",
        "unexpected indent",
        _("This line is indented further than the one above, which does not end with `:`."),
    ),
    SyntaxRule(
        "",
        "indent",
        _("The indentation does not fit. Lines of one block begin in the same column."),
    ),
    SyntaxRule(
        "",
        "invalid decimal literal",
        _("A name cannot begin with a digit, and to multiply Python needs a `*`."),
    ),
    SyntaxRule(
        "",
        "cannot assign|illegal expression for augmented|illegal target",
        _("What stands to the left of `=` must be a variable, or an item of one."),
    ),
    SyntaxRule(
        "",
        "(global|nonlocal) declaration",
        _("`global` and `nonlocal` must come before the function first uses that name."),
    ),
    SyntaxRule("", "is parameter and", _("A parameter cannot be `global` or `nonlocal` too.")),
    SyntaxRule(
        "",
        "no binding for nonlocal",
        _("`nonlocal` needs a variable of that name in a function around this one."),
    ),
    SyntaxRule(
        "", "default.* follows", _("The parameters that have a default value must come last.")
    ),
    SyntaxRule(
        "", "positional argument follows", _("The arguments that are given by name must come last.")
    ),
    SyntaxRule(
        r"^\s*(else)\s*:\s*$",
        _AT_THE_START,
        _(
            "This `else` belongs to no `if`. It must be in the same column as its `if`, straight "
            "after that block."
        ),
    ),
    SyntaxRule(
        r"^\s*(elif)\b.*:\s*$",
        _AT_THE_START,
        _(
            "This `elif` belongs to no `if`. It must be in the same column as its `if`, straight "
            "after that block."
        ),
    ),
    SyntaxRule(
        r"([-+*/=<>%]|\band|\bor|\bnot|\bin)\s*:?\s*$",
        "invalid syntax",
        _("A value is missing after this."),
    ),
]
_ANY = _(
    "Python can read this line only as far as the mark. Something is missing there, or is one too "
    "many."
)


def about_syntax(line: str, message: str, column: int) -> tuple[str, int]:
    """What to say, and the column to mark. `column` is the one that Python gave."""
    blanked = re.sub(r""""[^"]*"|'[^']*'""", lambda text: '"' * len(text[0]), line[:300])
    code = blanked.partition("#")[0]
    if not line[:column].strip():  # For Python, the line's first word was already out of place.
        message += _AT_THE_START
    for rule in _RULES:
        found = re.search(rule.code, code)
        if found and re.search(rule.message, message):
            return rule.said, found.start(1) if found.groups() else column
    return _ANY, column
