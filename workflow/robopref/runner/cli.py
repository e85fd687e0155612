"""The `robopref` command: a front to the Snakemake workflow, for the installed package."""

import argparse
import json
import os
import shutil
import sys
from pathlib import Path

from robopref import __version__
from robopref.io.locations import DEMO_STUDY, ROOT
from robopref.runner.console import plain_errors
from robopref.runner.manual import show_manual
from robopref.runner.toolbox import execute

FOLDERS = ("eeg", "responses", "questionnaires", "stimuli/videos", "stimuli/trajectories")
PASSED_ON = "Any other flag goes to Snakemake, such as --dry-run or --workflow-profile slurm."


def main() -> None:
    """Do what the command line says."""
    parser = _parser()
    given, rest = parser.parse_known_args()
    if given.command == "init":
        init(Path(parser.parse_args().folder))
        return
    if given.command == "collect":
        collect(parser.parse_args())
        return
    if given.command == "help":
        show_manual(parser.parse_args().page)
        return
    # Only the first word can be the study: a later one may belong to a flag of Snakemake's.
    study = rest.pop(0) if rest and not rest[0].startswith("-") else None
    if given.command != "run" and study is None:
        parser.error(f"{given.command} needs a study: robopref {given.command} DIR")
    targets = {"run": [], "plan": ["planner"]}.get(given.command, [given.command])
    flags = ["--snakefile", str(ROOT / "Snakefile"), "--cores", given.cores]
    config = ["--config", f"study={_study(study)}", *given.config]
    execute(["snakemake", *targets, *config, *flags, *_with_own_profile(rest)])


def init(folder: Path) -> None:
    """Make a study folder from the template. What is already there stays as it is."""
    try:
        for name in FOLDERS:
            (folder / name).mkdir(parents=True, exist_ok=True)
        there = {path.name.casefold().replace(".yml", ".yaml") for path in folder.iterdir()}
        for file in sorted((ROOT / "workflow" / "template").iterdir()):
            if file.name.casefold() in there:
                print(f"Kept your {folder / file.name}.")
            else:
                shutil.copyfile(file, folder / file.name)
    except OSError as error:
        sys.exit(f"robopref: cannot make {folder}: {error.strerror}")
    print(f"Put your files into {folder}, as its README.md says. Then: robopref check {folder}")


def collect(given: argparse.Namespace) -> None:
    """Serve the experiment. Unlike the workflow, it runs on the packages of this Python."""
    try:
        from robopref.collect.serve import Options, serve

        with plain_errors():
            serve(
                Options(given.folder, given.host, given.port, given.url, given.eeg, given.decoder)
            )
    except ModuleNotFoundError as error:
        sys.exit(f"robopref: collect needs {error.name}: pip install './robopref[collect]'")


def _with_own_profile(flags: list[str]) -> list[str]:
    """Snakemake looks for profiles in the working directory first, where a lab may have its own."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--workflow-profile", default="default")
    given, rest = parser.parse_known_args(flags)
    ours = {path.name: str(path) for path in (ROOT / "profiles").iterdir()}
    return ["--workflow-profile", ours.get(given.workflow_profile, given.workflow_profile), *rest]


def _study(folder: str | None) -> str:
    if folder is None:
        return DEMO_STUDY
    if Path.cwd().is_relative_to(Path(folder).resolve()):
        sys.exit("robopref: run this from outside the study, which is never written to: cd ..")
    # Quotes keep a name such as `a: b` as text; the spaces keep Snakemake from stripping them.
    return f" {json.dumps(os.path.abspath(folder), ensure_ascii=False)} "


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "robopref", description="What people prefer among robot behaviours, in one report."
    )
    parser.add_argument("--version", action="version", version=f"robopref {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("init", help="make a study folder").add_argument("folder", metavar="DIR")
    _add_collect(commands.add_parser("collect", help="serve the experiment of DIR in a browser"))
    for name, usage, purpose in (
        ("plan", "DIR", "find how many people and comparisons the study DIR needs"),
        ("design", "DIR", "write who is to compare which of the stimuli in DIR"),
        ("check", "DIR", "list what the study DIR holds, and every problem"),
        ("run", "[DIR]", "analyse the study DIR or, without one, the simulated demo"),
    ):
        command = commands.add_parser(
            name,
            usage=f"robopref {name} {usage} [--cores N] [--config KEY=VALUE ...] [flags]",
            help=purpose,
            description=purpose,
            epilog=PASSED_ON,
            allow_abbrev=False,
        )
        command.add_argument("-c", "--cores", default="all", metavar="N", help="default: all")
        command.add_argument(
            "-C",
            "--config",
            nargs="+",
            action="extend",
            default=[],
            metavar="KEY=VALUE",
            help="settings, such as results=FOLDER",
        )
    manual = commands.add_parser("help", help="list the manual's pages, or print one")
    manual.add_argument("page", nargs="?", metavar="PAGE", help="such as tutorial-survey")
    return parser


def _add_collect(command: argparse.ArgumentParser) -> None:
    command.add_argument("folder", metavar="DIR", help="the study, to which answers are added")
    command.add_argument("--host", default="127.0.0.1", help="default: this computer alone")
    command.add_argument("--port", type=int, default=8000, help="default: 8000")
    command.add_argument("--url", help="the address at which a proxy offers the server")
    command.add_argument("--eeg", metavar="PARTICIPANT", help="run one person's EEG session")
    command.add_argument("--decoder", metavar="FILE", help="close the loop with their decoder")
