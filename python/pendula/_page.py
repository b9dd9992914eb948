"""The lab as one page of HTML, if the package was built with it."""

from __future__ import annotations

import base64
import html

from ._errors import InputError
from ._library import built_file


def page(name: str, link: str) -> str:
    """The name goes in as base64 and a link is percent-encoded, so neither has a character that HTML would act on."""
    template, module = built_file("page.html"), built_file("pendula.wasm.gz")
    if not template or not module:
        raise InputError("this package was built without the page, which needs clang, lld and wasi-libc")
    before, _, rest = template.read_text("utf-8").partition("@NAME@")
    between, _, rest = rest.partition("@SCENE@")
    engine = base64.b64encode(module.read_bytes()).decode()
    title = base64.b64encode(name.encode("utf-8", "replace")).decode()
    return before + title + between + link.lstrip("#") + rest.replace("@ENGINE@", engine, 1)


def frame(whole: str) -> str:
    """In a sandbox, so that a scene's script cannot reach the notebook or its kernel."""
    return (
        '<iframe title="Pendula" sandbox="allow-scripts allow-downloads allow-modals" '
        'allow="clipboard-write; fullscreen" '
        f'style="width: 100%; height: 640px; border: 0" srcdoc="{html.escape(whole)}"></iframe>'
    )
