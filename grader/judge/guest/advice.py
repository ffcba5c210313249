"""What a beginner is told about an error, or about the line to look at."""

import re


def _(text: str) -> str:
    """Mark a text for translation, which is done where it is shown."""
    return text


ERROR_MEANS = {
    "AttributeError": _("The value before the dot has nothing by the name that follows it."),
    "EOFError": _("The function waits for `input()`, and nobody types while it is graded."),
    "ImportError": _("That module is not available. Use the standard library only."),
    "IndexError": _("A list is asked for a position that it does not have."),
    "KeyError": _("A set or a dictionary is asked for something that it does not hold."),
    "NameError": _("A name here has no value: it is misspelt, or nothing has given it one yet."),
    "NotImplementedError": _("This line comes from the skeleton. Your code should replace it."),
    "RecursionError": _("The function keeps calling itself, and never reaches a case that ends."),
    "SystemExit": _("This ends the whole program. A function should only return to its caller."),
    "TypeError": _("A value has the wrong type, or a call has the wrong number of arguments."),
    "UnboundLocalError": _("This line reads a variable before the function has given it a value."),
    "ValueError": _("The value has the right type, but this operation cannot work with it."),
    "ZeroDivisionError": _("This line divides by zero."),
}
ERROR_MEANS["ModuleNotFoundError"] = ERROR_MEANS["ImportError"]
ENDLESS = _(
    "Either a loop never ends, or the search tries far too much. Check that every turn changes "
    "something, and that a choice is given up as soon as it fails."
)

# By the kind of edit that makes the task right. Each names what to question, and never the edit.
TO_QUESTION = {
    "comparison": _("One small change here is enough. Question the condition."),
    "sign": _("One small change here is enough. Question the operator."),
    "word": _("One small change here is enough. Question each word: is it the one that you mean?"),
    "number": _("One small change here is enough. Is a value one too many, or one too few?"),
    "text": _("One small change here is enough. Question the text between the quotes."),
    "variable": _("One small change here is enough. Is each variable or number the right one?"),
    "value": _("One small change here is enough. What value does each part really have?"),
    "order": _("One small change here is enough. Are its parts in the right order?"),
    "call": _("One small change here is enough. Question the call, and what it is given."),
    "copy": _("One small change here is enough. Who else sees that same list?"),
    "return": _("One small change here is enough. What should happen to this value?"),
    "scope": _("One small change is enough. Where does this variable live?"),
    "place": _("One small change here is enough. When, and how often, should this line run?"),
    "needed": _("One small change here is enough. What is this line for?"),
    "missing": _("One more line is enough, next to this one. What is left undone?"),
}

# A pattern for the line without its strings, one for Python's message, and what to say.
_SYNTAX = [
    (
        "[“”‘’]",
        "",
        _("These quotes are curly, as a word processor writes them. Python needs straight ones."),
    ),
    (r"\w(\+\+|--)\s*(;|\)|$)", "", _("Python has no `++` or `--`. It has `+=` and `-=`.")),
    (r"\|\||&&", "", _("Python has no `||` or `&&`. It uses the words `or` and `and`.")),
    (r"!(?!=)", "", _("Python has no `!` for the opposite. It uses the word `not`.")),
    (r"\belse\s+if\b", "", _("In Python, `else if` is one word: `elif`.")),
    (
        r"\bfor\s*\(.*;",
        "",
        _("Python's `for` has no three parts. It goes through a list or a `range`."),
    ),
    (
        r"^\s*(int|bool(ean)?|float|double|String|var|let)(\[\])?\s+\w+\s*(=|;|$)",
        "",
        _("In Python, no type goes before a variable. Giving it a value creates it."),
    ),
    (r"^\s*//", "", _("In Python, a comment begins with `#`.")),
    (
        r"\)\s*\{\s*$|^\s*\}\s*$",
        "invalid syntax|unmatched|expected|never closed",
        _("Python marks a block with `:` and indentation, not with braces."),
    ),
    (
        r"^(?!(def|if|elif|for|while|class|with|except)\b)\w+\(.*\).*:\s*$",
        "",
        _("A function's first line begins with `def`."),
    ),
    (
        r"^\s*(if|elif|while)\b.*[^=!<>]=[^=]",
        "'=='",
        _("`=` gives a value. To compare, Python uses `==`."),
    ),
    (r"[^:\s]\s*$", "expected ':'", _("This line opens a block, so it must end with `:`.")),
    ("", "never closed", _("A bracket that opens on this line is never closed.")),
    ("", "unterminated", _("The quotes that open on this line are never closed.")),
    ("", "tabs", _("The indentation mixes tabs and spaces. Use only spaces.")),
    (
        "",
        "indent|outside function",
        _("The indentation does not fit. Lines of one block begin in the same column."),
    ),
]
_ANY_SYNTAX = _("Python cannot read this line. The slip may be at the end of the one above.")


def about_syntax(line: str, message: str) -> str:
    code = re.sub(r""""[^"]*"|'[^']*'""", '""', line[:300]).partition("#")[0]
    fitting = (
        said for text, error, said in _SYNTAX if re.search(text, code) and re.search(error, message)
    )
    return next(fitting, _ANY_SYNTAX)
