"""Runs the real slipctl, which SLIPCTL names, in a scratch clone with a scratch HOME."""
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any, NoReturn

ROOT = Path(__file__).resolve().parents[2]
SLIPCTL = str(Path(os.environ.get("SLIPCTL", ROOT / "build/bin/slipctl")).resolve())
Done = subprocess.CompletedProcess[str]


def skip_file(reason: str) -> NoReturn:
    """Ends the test program as skipped, or as failed under `.ci/run`."""
    print(f"SKIP: {reason}")
    sys.exit(1 if "SLIPWAY_NO_SKIPS" in os.environ else 77)


def require_programs(*names: str) -> None:
    for name in names:
        if not shutil.which(name):
            skip_file(f"{name} is not installed")


def user_environment(home: Path) -> dict[str, str]:
    (home / ".gitconfig").write_text("[user]\nname = Operator\nemail = operator@example.com\n[init]\ndefaultBranch = main\n")
    return {"PATH": f"{Path(SLIPCTL).parent}{os.pathsep}{os.environ['PATH']}", "HOME": str(home), "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1", "KUBECONFIG": os.devnull}


def cells(table: str) -> list[list[str]]:
    """The rows of a table, cut where its headings start."""
    lines = table.splitlines()
    starts = [heading.start() for heading in re.finditer(r"\S+", lines[0])]
    return [[line[start:end].rstrip() for start, end in zip(starts, [*starts[1:], None])] for line in lines]


class CloneTest(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.home = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.home)
        self.clone = self.home / "clone"
        self.clone.mkdir()
        self.env = user_environment(self.home)
        self.git("init")

    def run_program(self, *command: str, status: int | None = 0, answers: str = "") -> Done:
        done = subprocess.run(command, cwd=self.clone, env=self.env, input=answers, capture_output=True, text=True, timeout=120)
        if status is not None:
            self.assertEqual(done.returncode, status, f"{shlex.join(command)}\n{done.stdout}{done.stderr}")
        return done

    def slipctl(self, line: str, status: int | None = 0, answers: str = "") -> Done:
        return self.run_program(SLIPCTL, *shlex.split(line), status=status, answers=answers)

    def json(self, line: str, status: int | None = 0) -> Any:
        return json.loads(self.slipctl(f"{line} -o json", status).stdout)

    def git(self, line: str) -> str:
        return self.run_program("git", *shlex.split(line)).stdout.strip()

    def commit(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.clone / name).parent.mkdir(parents=True, exist_ok=True)
            (self.clone / name).write_text(text)
        self.git("add .")
        self.git("commit -m 'Edit manifests'")

    def refuses(self, line: str, status: int, cause: str, answers: str = "") -> None:
        """The command fails with this status, names the cause on standard error and leaves the clone as it was."""
        before = self.git("status --porcelain=v2 --branch")
        self.assertRegex(self.slipctl(line, status, answers).stderr, cause)
        self.assertEqual(self.git("status --porcelain=v2 --branch"), before)
