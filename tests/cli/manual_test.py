"""Runs the manual's commands.

In README.md and docs/*.md, a block fenced as `console` is a transcript; any other fence, such as `sh`, is not run.
Each page gets a fresh demo repository with its registry, and its transcripts run there in order, through bash.

- A line that starts with `$ ` is a command; a backslash at its end continues it. It has to exit with 0, or with N if
  it ends in the comment `# exits with N`.
- The lines below it have to appear, in that order, among the lines that it prints on either stream. Runs of spaces
  count as one, `...` stands for any text, and commit ids, digests and dates for any others.
"""
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, SLIPCTL, user_environment

VARYING = re.compile(r"\b[0-9a-f]{7,64}\b|\d{4}-\d\d-\d\dT[\d:]+Z|\d\d \w{3} \d\d \d\d:\d\d UTC")


def transcripts(page: Path) -> list[tuple[str, list[str]]]:
    steps = []
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S):
        for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]:
            command, *shown = step.splitlines()
            steps.append((command, shown))
    return steps


def steady(line: str) -> str:
    return VARYING.sub("*", " ".join(line.split()))


def first_missing(shown: list[str], printed: str) -> str | None:
    lines = map(steady, printed.splitlines())
    for line in shown:
        pattern = ".*".join(map(re.escape, steady(line).split("...")))
        if steady(line) not in ("", "...") and not any(re.fullmatch(pattern, candidate) for candidate in lines):
            return line
    return None


class Manual(unittest.TestCase):
    def play(self, steps: list[tuple[str, list[str]]], home: Path) -> None:
        env = user_environment(home) | {"TMPDIR": str(home)}
        with subprocess.Popen([SLIPCTL, "demo", "--serve"], env=env, text=True, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as demo:
            assert demo.stdout and demo.stdin
            entering = demo.stdout.readline() + demo.stdout.readline()
            try:
                self.assertIn("SLIPWAY_REGISTRY_MIRROR", entering)
                for command, shown in steps:
                    done = subprocess.run(["bash", "-ec", entering + command], env=env, cwd=home, text=True, timeout=120,
                                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
                    status = re.search(r"# exits with (\d)$", command)
                    self.assertEqual(done.returncode, int(status[1]) if status else 0, f"{command}\n{done.stdout}")
                    self.assertIsNone(first_missing(shown, done.stdout), f"{command}\n{done.stdout}")
            finally:
                demo.communicate()

    def test_transcripts(self) -> None:
        pages = {page: transcripts(page) for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]}
        self.assertTrue(any(pages.values()))
        for page, steps in pages.items():
            if steps:
                with self.subTest(page.name), tempfile.TemporaryDirectory() as home:
                    self.play(steps, Path(home))

    def test_a_wrong_transcript_is_noticed(self) -> None:
        self.assertIsNone(first_missing(["a  1234abc", "...", "c ... e"], "a 9876fed\nb\nc d e\n"))
        self.assertEqual(first_missing(["b", "a"], "a\nb\n"), "a")


if __name__ == "__main__":
    unittest.main()
