"""Data flows one way through the code, and the interfaces use the public API only."""

import json
import re
from pathlib import Path

LAYERS = [
    "core",
    "kernels",
    "segments",
    "solve",
    "model",
    "simulate",
    "evaluate",
    "identify",
    "certify",
    "io",
    "report",
]


def includes(folder):
    for path in sorted(folder.rglob("*.[ch]pp")):
        for name in re.findall(r'^#include ["<](.+)[">]', path.read_text(), re.MULTILINE):
            yield path, name


def test_a_layer_includes_only_the_layers_before_it(root):
    folders = [path for path in (root / "src").iterdir() if path.is_dir()]
    assert {folder.name for folder in folders} <= set(LAYERS)
    wrong = [
        f"{path.relative_to(root)} includes {name}"
        for folder in folders
        for path, name in includes(folder)
        if name.split("/")[0] in ["..", *LAYERS[LAYERS.index(folder.name) + 1 :]]
    ]
    assert not wrong


def test_a_layer_calls_only_the_layers_before_it(root, build, run):
    """A public header declares functions of any layer, so only the objects show who calls whom."""
    defined, called = {}, set()
    for unit in json.loads((build / "compile_commands.json").read_text()):
        if not (output := re.search(r" -o (\S+/robsid\.dir/\S+)", unit["command"])):
            continue
        source = Path(unit["file"])
        if source.parent.name == "Unity":
            source = Path(re.search(r'#include "(.+)"', source.read_text())[1])
        layer = source.resolve().relative_to(root / "src").parts[0]
        symbols = run("nm", "-C", build / output[1])
        defined |= dict.fromkeys(re.findall(r"^\w+ [TDBR] (.+)", symbols, re.MULTILINE), layer)
        called |= {(layer, name) for name in re.findall(r"^ + U (.+)", symbols, re.MULTILINE)}
    assert set(defined.values()) == set(LAYERS)
    wrong = [
        f"{layer} calls {name} of {defined[name]}"
        for layer, name in sorted(called)
        if LAYERS.index(defined.get(name, layer)) > LAYERS.index(layer)
    ]
    assert not wrong


def test_the_solvers_know_nothing_of_dynamics_or_files(root):
    public = {name for _, name in includes(root / "src/solve") if name.startswith("robsid/")}
    assert not public & {
        f"robsid/{name}.hpp" for name in ["dataset", "files", "fit", "log", "model"]
    }


def test_the_interfaces_use_the_public_api_only(root):
    wrong = [
        f"{path.relative_to(root)} includes {name}"
        for folder in ["cli", "python", "examples", "include"]
        for path, name in includes(root / folder)
        if name.split("/")[0] in ["..", "src", *LAYERS]
    ]
    assert not wrong


def test_eigen_is_the_only_third_party_in_the_public_headers(root):
    libraries = {name.split("/")[0] for _, name in includes(root / "include") if "/" in name}
    assert libraries == {"robsid", "Eigen"}


def test_the_umbrella_header_includes_every_public_header(root):
    public = root / "include/robsid"
    reached = {name for _, name in includes(public)} | {"robsid/robsid.hpp"}
    assert {f"robsid/{path.name}" for path in public.iterdir()} <= reached
