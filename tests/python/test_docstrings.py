import doctest
import inspect
import re

import numpy as np
import pytest

import robsid


def public_objects():
    for name in robsid.__all__:
        value = getattr(robsid, name)
        if callable(value):
            yield pytest.param(value, id=name)
        for member, part in vars(value).copy().items() if inspect.isclass(value) else []:
            is_field = member in getattr(value, "__annotations__", {})
            if not member.startswith("_") and not is_field and not issubclass(value, tuple):
                yield pytest.param(getattr(part, "__func__", part), id=f"{name}.{member}")


@pytest.mark.parametrize("value", list(public_objects()))
def test_every_argument_is_documented_and_the_examples_run(value, tmp_path, monkeypatch):
    text = inspect.getdoc(value)
    assert text
    if inspect.isfunction(value):
        headings = " ".join(re.findall(r"^(\S.*?) :", text, re.MULTILINE))
        documented = {"self", "cls", *re.findall(r"\w+", headings)}
        assert set(inspect.signature(value).parameters) <= documented
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(text, {"robsid": robsid, "np": np}, "", "", 0)
    assert doctest.DocTestRunner().run(examples).failed == 0
