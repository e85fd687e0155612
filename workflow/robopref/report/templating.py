"""The report's templates. Whatever is put into them is escaped."""

from base64 import b64encode
from functools import cache
from pathlib import Path

import jinja2

from robopref.core.errors import truncated_list
from robopref.report.wording import Caution

TEMPLATES = Path(__file__).with_name("templates")


@cache
def template(name: str) -> jinja2.Template:
    """A file of the templates folder."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"base64": base64, "truncated_list": truncated_list}
    environment.tests["caution"] = lambda sentence: isinstance(sentence, Caution)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment.get_template(name)


def base64(content: bytes) -> str:
    """For a data: address or a hash."""
    return b64encode(content).decode()
