"""One Jinja environment per language, for the pages and the handout."""

import html
import json
from functools import cache, lru_cache, partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from markupsafe import Markup, escape

from grader.i18n import Translator
from grader.judge.feedback import Picture


@cache
def environment(say: Translator, *folders: Path) -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(folders),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )

    def drawn(picture: Picture) -> Markup:
        template = jinja.get_template(picture.template)
        return Markup(
            template.render(picture.data, caption=say(picture.caption), text=picture.text)
        )

    jinja.globals.update(_=say, say=say, language=say.language)
    jinja.filters.update(say=say, number=say.number, prose=_prose, drawn=drawn)
    jinja.filters["as_json"] = partial(json.dumps, separators=(",", ":"), default=say)
    jinja.filters["as_attribute"] = lambda data: _in_single_quotes(jinja.filters["as_json"](data))
    return jinja


def _in_single_quotes(text: str) -> Markup:
    """JSON is full of double quotes, which would each take five characters to escape."""
    return Markup(html.escape(text, quote=False).replace("'", "&#39;"))


@lru_cache(maxsize=1024)
def _prose(text: str) -> Markup:
    """Escape a message, and set what stands between backticks as code."""
    pieces = enumerate(text.split("`"))
    return Markup().join(Markup("<code>%s</code>") % p if i % 2 else escape(p) for i, p in pieces)
