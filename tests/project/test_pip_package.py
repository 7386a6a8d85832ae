"""pip builds the package from its source archive with nothing but a compiler."""

import os
import re
import sys

import robsid


def test_the_source_archive_installs_in_a_clean_environment(root, run, command, tmp_path):
    clean = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    run(sys.executable, "-m", "build", "--sdist", "--outdir", "dist", root, env=clean)
    run(sys.executable, "-m", "venv", "venv", env=clean)
    programs, folder = tmp_path / "venv/bin", tmp_path / "compiled"
    [archive] = (tmp_path / "dist").iterdir()
    run(programs / "pip", "install", archive, env=clean | {"SKBUILD_BUILD_DIR": str(folder)})

    headers = run("ninja", "-C", folder, "-t", "deps")
    assert "/fmt/" in headers
    assert not re.findall(r"/usr/include/(?:eigen3|fmt|nlohmann|CLI)/\S+", headers)
    installed = run(programs / "pip", "freeze", env=clean)
    assert re.findall(r"^\w+", installed, re.MULTILINE) == ["numpy", "robsid"]
    [package] = (tmp_path / "venv").glob("lib/*/site-packages/robsid")
    assert (package / "_core.pyi").exists()
    assert (package / "py.typed").exists()
    assert (package.parent / f"robsid-{robsid.__version__}.dist-info").exists()

    script = "import robsid; print(robsid.fit(robsid.simulate(robsid.paper_system()).x).status)"
    assert run(programs / "python", "-c", script, env=clean).strip() in {"optimal", "converged"}
    # This build has other versions of Eigen and fmt, and must give the same log all the same.
    assert run(programs / "robsid", "simulate", env=clean) == command("simulate").stdout
