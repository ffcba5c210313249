"""What a beginner is told about an error, or about the line to look at."""

import re


def _(text: str) -> str:
    """Mark a text for translation, which is done where it is shown."""
    return text


ERROR_MEANS = {
    "AttributeError": _("The value before the dot has no method or attribute of that name."),
    "EOFError": _("The function waits for `input()`, and nobody types while it is graded."),
    "ImportError": _("That module is not available. Use the standard library only."),
    "IndexError": _("A list is asked for a position that it does not have."),
    "KeyError": _("A set or a dictionary is asked for something that it does not hold."),
    "NameError": _("A name here has no value: it is misspelt, or nothing has given it one yet."),
    "NotImplementedError": _("This line comes from the skeleton. Your code should replace it."),
    "RecursionError": _(
        "The calls go deeper than Python allows. Does each one come nearer to a case that ends?"
    ),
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
    "comparison": _("One small change here is enough. Check the condition."),
    "sign": _("One small change here is enough. Check the operator."),
    "word": _("One small change here is enough. Check each word: is it the one that you mean?"),
    "number": _("One small change here is enough. Is a value one too many, or one too few?"),
    "text": _("One small change here is enough. Check the text between the quotes."),
    "variable": _("One small change here is enough. Is each variable or number the right one?"),
    "value": _("One small change here is enough. What value does each part really have?"),
    "order": _("One small change here is enough. Are its parts in the right order?"),
    "call": _("One small change here is enough. Check the call, and what it is given."),
    "copy": _("One small change here is enough. Is that list shared, where a copy is needed?"),
    "return": _("One small change here is enough. What should happen to this value?"),
    "scope": _(
        "One small change is enough. Is this variable local to the function, or from outside it?"
    ),
    "place": _("One small change here is enough. When, and how often, should this line run?"),
    "needed": _("One small change here is enough. What is this line for?"),
    "missing": _("One more line is enough, next to this one. What is left undone?"),
    "missing-after": _(
        "One more line is enough, after the block that ends here. What is left undone?"
    ),
}

# By the kind of error and a pattern for its message, which say more than the kind alone.
_MEANS_HERE = [
    (
        "TypeError|AttributeError",
        "NoneType",
        _(
            "A value here is `None`. A function that ends without `return` gives that, and so "
            "does `append`."
        ),
    ),
    (
        "TypeError",
        "positional argument|unexpected keyword",
        _("This call does not give the function the arguments that its `def` asks for."),
    ),
    (
        "TypeError",
        "'(str|tuple)' object does not support item assignment",
        _("A text or a tuple cannot be changed in place. A new one has to be made."),
    ),
    ("TypeError", "is not callable", _("What stands before the brackets is not a function.")),
    (
        "TypeError",
        "is not subscriptable",
        _("What stands before the square brackets is not a list, a tuple or a dictionary."),
    ),
    (
        "TypeError",
        "is not iterable|cannot unpack non-iterable",
        _("Python needs several values here, such as a list, and it is given one."),
    ),
    (
        "ValueError",
        "values to unpack",
        _("The number of variables is not the number of values that they are given."),
    ),
    (
        "IndexError",
        "pop from|pop index",
        _("`pop` is asked for an item that the list does not have."),
    ),
]


def about_an_error(kind: str, message: str) -> str | None:
    fitting = (
        said for k, m, said in _MEANS_HERE if re.fullmatch(k, kind) and re.search(m, message)
    )
    return next(fitting, ERROR_MEANS.get(kind))
