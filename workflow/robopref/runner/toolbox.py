"""Private copies of conda, Snakemake and the test tools, installed with nothing but Python.

Everything goes into the cache folder: the user's own Python and conda are never touched.
"""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from robopref.io.locations import ROOT, cache_folder

INSTALLER = "py-rattler==0.30.0"
FROM_CONDA_FORGE = ("python=3.12.15", "conda=26.1.1", "pip=26.2.1")
FROM_PYPI = (
    "snakemake==9.27.2",
    "snakefmt==2.1.0",
    "pygments==2.19.2",
    "snakemake-executor-plugin-slurm==2.8.0",
)
TOOL_COMMANDS = ("snakemake", "snakefmt", "conda")

INSTALL_CONDA = """
import asyncio, os, sys
from rattler import VirtualPackage, install, solve

async def main(prefix, cache, *specs):
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, cache_dir=cache, show_progress=False)

asyncio.run(main(*sys.argv[1:]))
os._exit(0)  # rattler's worker threads can crash an interpreter that is shutting down
"""

# "#!final" keeps the user's ~/.condarc from overriding a key; proxies and mirrors still apply.
CONDARC = """\
channels: [conda-forge] #!final
channel_priority: strict #!final
register_envs: false #!final
notify_outdated_conda: false
number_channel_notices: 0
pkgs_dirs: #!final
  - {packages}
"""

# Snakemake activates an environment twice for each job, and conda's own way starts a Python each
# time: most of a second a job. For the path of an environment, this has the same effect.
ACTIVATE = """\
if [ -d "${1:-}/conda-meta" ]; then
    export CONDA_PREFIX="$1" PATH="$1/bin:$PATH"
    for _hook in "$1"/etc/conda/activate.d/*.sh; do [ ! -f "$_hook" ] || . "$_hook"; done
else
    . "%s/etc/profile.d/conda.sh" && conda activate "$@"
fi
"""

# Snakemake asks conda these questions at the start of every run, which takes over a second. The
# answers cannot change, so they are kept, and a `conda` in front of the real one repeats them.
QUESTIONS = ("info --json", "--version", "config --get channel_priority --json")
FRONT = """\
#!/bin/sh
if [ -f "{prefix}/front/answer $*" ]; then exec cat "{prefix}/front/answer $*"; fi
exec "{prefix}/bin/conda" "$@"
"""


def execute(command: list[str]) -> NoReturn:
    """Replace this process by `command`, first installing the tools that it needs."""
    if not re.fullmatch(r"[\w/.@+-]+", str(cache_folder())):
        sys.exit(
            f"robopref: conda cannot work in {cache_folder()}. Set ROBOPREF_CACHE to a folder "
            "whose path has no spaces or quotes."
        )
    try:
        tools = installed(
            "tools", repr((FROM_CONDA_FORGE, FROM_PYPI, ACTIVATE, FRONT)), _install_tools
        )
        os.environ["PATH"] = os.pathsep.join([f"{tools}/front", f"{tools}/bin", os.environ["PATH"]])
        if command[0] not in TOOL_COMMANDS:
            recipe = (ROOT / "envs" / "test.yaml").read_text()
            tests = installed("test", recipe, _install_test_tools)
            os.environ["PATH"] = f"{tests / 'bin'}{os.pathsep}{os.environ['PATH']}"
        os.execvpe(command[0], command, _isolated() | {"PYTHONPATH": str(ROOT / "workflow")})
    except KeyboardInterrupt:
        sys.exit("robopref: interrupted.")
    except subprocess.CalledProcessError:
        sys.exit("robopref: installing the tools failed (see above). Check the network and retry.")
    except OSError as error:
        sys.exit(f"robopref: cannot run {command[0]}: {error}")


def installed(name: str, recipe: str, install: Callable[[Path], None]) -> Path:
    """The prefix for `recipe`, installed now unless an earlier installation ran to its end."""
    prefix = cache_folder() / f"{name}-{hashlib.sha256(recipe.encode()).hexdigest()[:8]}"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with prefix.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / ".complete").exists():
            print(
                f"Installing into {prefix}. That is done once, and takes a minute or two.",
                file=sys.stderr,
            )
            shutil.rmtree(prefix, ignore_errors=True)
            install(prefix)
            (prefix / ".complete").touch()
    return prefix


def _install_tools(prefix: Path) -> None:
    with tempfile.TemporaryDirectory(dir=prefix.parent) as scratch:
        venv.create(scratch, with_pip=True)
        python = Path(scratch, "bin", "python")
        _pip_install(python, INSTALLER)
        _call(python, "-c", INSTALL_CONDA, prefix, Path(scratch, "packages"), *FROM_CONDA_FORGE)
    (prefix / ".condarc").write_text(CONDARC.format(packages=prefix.parent / "packages"))
    (prefix / "bin" / "activate").unlink()
    (prefix / "bin" / "activate").write_text(ACTIVATE % prefix)
    # Conda takes twice as long to start without bytecode.
    python = prefix / "bin" / "python"
    subprocess.run(
        [python, "-m", "compileall", "-qq", "-x", "/tests?/", prefix / "lib"], check=False
    )
    _pip_install(python, *FROM_PYPI)
    (front := prefix / "front").mkdir()
    for question in QUESTIONS:
        answer = subprocess.check_output(
            [prefix / "bin" / "conda", *question.split()], env=_isolated()
        )
        (front / f"answer {question}").write_bytes(answer)
    (front / "conda").write_text(FRONT.format(prefix=prefix))
    (front / "conda").chmod(0o755)


def _install_test_tools(prefix: Path) -> None:
    _call("conda", "env", "create", "--quiet", "-p", prefix, "-f", ROOT / "envs" / "test.yaml")


def _pip_install(python: Path, *packages: str) -> None:
    _call(python, "-m", "pip", "install", "-qq", "--disable-pip-version-check", *packages)


def _call(*command: str | Path) -> None:
    subprocess.run(command, check=True, env=_isolated(), stdout=sys.stderr)


def _isolated() -> dict[str, str]:
    """This process's variables, less those that point at the user's own Python or conda."""
    foreign = ("CONDA_PREFIX", "CONDA_SHLVL", "CONDA_DEFAULT_ENV", "CONDA_EXE", "CONDA_PYTHON_EXE")
    foreign_python = ("PYTHONPATH", "PYTHONHOME", "PIP_USER", "PIP_REQUIRE_VIRTUALENV")
    kept = {k: v for k, v in os.environ.items() if not k.startswith(foreign + foreign_python)}
    return kept | {"PYTHONNOUSERSITE": "1"}
