"""The package as users get it, run away from the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests import corpus
from tests.corpus import FLAGS, ROOT


def call(*arguments, **options):
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.soak)])
def test_an_installed_copy_runs_the_main_job(source, one_pass_model, tmp_path):
    if source == "git":
        requirement = f"git+file://{ROOT}"
    else:
        tree = shutil.copytree(ROOT, tmp_path / "tree", ignore=shutil.ignore_patterns(".*", "out", "build"))
        call(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", tree)
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    environment = tmp_path / "environment"
    call(sys.executable, "-m", "venv", "--without-pip", environment)
    (packages,) = environment.glob("lib/*/site-packages")
    call(
        sys.executable,
        "-m",
        "pip",
        "--python",
        environment / "bin" / "python",
        "install",
        "--no-deps",
        requirement,
    )
    # The libraries are borrowed from this environment. Its own link to the checkout is not followed.
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    assert all(
        (packages / "xllexeme" / name).exists() for name in ("py.typed", "report/site/app.js", "models/small")
    )
    xllexeme, archive = (
        environment / "bin" / "xllexeme",
        corpus.write(tmp_path / "archive", corpus.documents()),
    )
    call(xllexeme, "run", archive, "--store", "store", "--model", one_pass_model, *FLAGS, cwd=tmp_path)
    drift = json.loads(call(xllexeme, "drift", "plane", "--store", "store", "--format", "json", cwd=tmp_path))
    assert drift[0]["q"] < 0.05
