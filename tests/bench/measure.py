"""Running programs side by side, and what their runs cost."""
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path


class BenchError(Exception):
    """A program failed or two answers differ, so the row has no figure."""


def require(holds: object, problem: str) -> None:
    if not holds:
        raise BenchError(problem)


def nothing() -> None:
    pass


@dataclass
class Contender:
    """One way to do a row's work. Only `command` is timed; `answer` turns its output into something comparable."""

    name: str
    command: Sequence[str]
    folder: Path
    answer: Callable[[str], object]
    prepare: Callable[[], object] = nothing
    cold: bool = True
    seconds: list[float] = field(default_factory=list)
    peak_mb: float = 0.0

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def time_text(self) -> str:
        return spread(self.seconds, "s", 3)


def spread(values: Sequence[float], unit: str, digits: int = 0) -> str:
    return f"{statistics.median(values):.{digits}f} {unit} ({min(values):.{digits}f}–{max(values):.{digits}f})"


class Runner:
    """Runs programs with a scratch home folder, so that they see none of the user's logins, caches or settings."""

    def __init__(self, scratch: Path, mirror: str, runs: int) -> None:
        self.scratch, self.runs = scratch, runs
        self.home = scratch / "home"
        self.home.mkdir()
        (self.home / ".gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n")
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.home), "XDG_RUNTIME_DIR": str(self.home),
                            "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1", "KUBECONFIG": os.devnull,
                            "QT_QPA_PLATFORM": "offscreen", "SLIPWAY_REGISTRY_MIRROR": f"*={mirror}"}

    def forget(self) -> None:
        for folder in (".cache", ".config", ".local"):
            shutil.rmtree(self.home / folder, ignore_errors=True)

    def output(self, command: Sequence[str], folder: Path) -> str:
        return self.timed(command, folder)[0]

    def timed(self, command: Sequence[str], folder: Path) -> tuple[str, float, float]:
        """The output, the seconds, and the peak megabytes of the largest process."""
        printed, usage = self.scratch / "output", self.scratch / "usage"
        # The peak that wait4 reports for a child of ours would start at this interpreter's own size.
        with printed.open("ab") as output:
            output.truncate(0)
            began = time.perf_counter()
            done = subprocess.run(["time", "-f", "%M", "-o", str(usage), *command], cwd=folder, env=self.environment,
                                  stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE)
            seconds = time.perf_counter() - began
        require(done.returncode == 0, f"{' '.join(command)[:200]} exited with {done.returncode}: {done.stderr[-500:].decode(errors='replace')}")
        return printed.read_text(errors="replace"), seconds, int(usage.read_text().split()[-1]) / 1024

    def race(self, *contenders: Contender) -> object:
        """Takes turns, so that a change in the machine's load hits all alike. Gives the answer that all agree on."""
        agreed: object = None
        for _ in range(self.runs):
            for contender in contenders:
                if contender.cold:
                    self.forget()
                contender.prepare()
                text, seconds, peak_mb = self.timed(contender.command, contender.folder)
                contender.seconds.append(seconds)
                contender.peak_mb = max(contender.peak_mb, peak_mb)
                answer = contender.answer(text)
                require(answer, f"{contender.name} gave no answer")
                require(agreed is None or answer == agreed, f"{contender.name} disagrees with {contenders[0].name}")
                agreed = answer
        return agreed
