"""Lets lit run a fprepro suite. lit's test formats can only be written in Python."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import tempfile
from typing import Iterable, Optional, Tuple

import lit.formats
import lit.Test
import lit.TestRunner
from lit.LitConfig import LitConfig
from lit.TestingConfig import TestingConfig

# An option's name, and its value if it takes one.
Option = Tuple[str, Optional[str]]


class Format(lit.formats.ShTest):
    """Hands the suite's tests to fprepro, and any other file to lit's reader of RUN lines."""

    def __init__(self, command: list[str], folder: str | None, tests: dict[str, str]) -> None:
        super().__init__()
        self.command, self.folder, self.tests = command, folder, tests

    def execute(self, test: lit.Test.Test, lit_config: LitConfig) -> lit.Test.Result:
        name = self.tests.get("/".join(test.path_in_suite))
        if name is None:
            return super().execute(test, lit_config)
        if test.config.unsupported or lit_config.noExecute:
            return lit.Test.Result(lit.Test.UNSUPPORTED, "The test was not run.")

        command = self.command + ["--test", name]
        # lit 23 moved the limit from the run's configuration to the suite's.
        limit = getattr(test.config, "maxIndividualTestTime", None) or getattr(
            lit_config, "maxIndividualTestTime", None
        )
        with tempfile.TemporaryDirectory() as scratch:
            results = os.path.join(scratch, "results.json")
            code, said = run(command + ["-o", results], self.folder, limit or None)
            metrics = read_metrics(results)
        shown = os.fsencode(shell_line(command)).decode(errors="backslashreplace")
        result = lit.Test.Result(code, "$ %s\n%s" % (shown, said))
        for metric, value in metrics.items():
            result.addMetric(metric, lit.Test.toMetricValue(value))
        return result


def run(
    command: list[str], folder: str | None, limit: float | None
) -> tuple[lit.Test.ResultCode, str]:
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, cwd=folder, stdout=pipe, stderr=pipe, encoding="utf-8", errors="backslashreplace"
    ) as process:
        try:
            out, errors = process.communicate(timeout=limit)
        except subprocess.TimeoutExpired:
            process.terminate()  # fprepro then ends its own processes, on a board too
            said = "".join(process.communicate())
            return lit.Test.TIMEOUT, "%sReached the timeout of %s seconds\n" % (said, limit)
    return code_of(out, process.returncode), out + errors


def read_metrics(path: str) -> dict[str, float]:
    """Over the test's cells: the largest of each error, and the sum of each other figure."""
    try:
        with open(path, encoding="utf-8") as file:
            cells = json.load(file)["tests"]
    except OSError:  # the run could not be made
        return {}
    metrics: dict[str, float] = {}
    for cell in cells:
        for name, value in cell["metrics"].items():
            is_peak = name.startswith("max_") or name == "printed_digits"
            before = metrics.get(name, 0)
            metrics[name] = max(before, value) if is_peak else before + value
    return metrics


def code_of(out: str, status: int) -> lit.Test.ResultCode:
    heading, _, name = out.rstrip().rpartition("\n")[2].partition(" ")
    code = getattr(lit.Test, name, None) if heading == "Overall:" else None
    if code is None or status not in (0, 1, 77):
        return lit.Test.UNRESOLVED
    # Debian's lit does not count XPASS as a failure.
    return lit.Test.FAIL if status == 1 and not code.isFailure else code


def shell_line(words: Iterable[str]) -> str:
    return " ".join(map(shlex.quote, words))


def as_substitute(text: str) -> str:
    """Older versions of lit read a backslash in it as an escape, and newer ones do not."""
    if "\\" in text and lit.TestRunner.applySubstitutions(["x"], [("x", "\\\\")]) == ["\\"]:
        text = text.replace("\\", "\\\\")
    return text.replace("%", "%%")


def spell(options: Iterable[Option]) -> list[str]:
    return ["--" + name if value is None else "--%s=%s" % (name, value) for name, value in options]


def apply_parameters(
    lit_config: LitConfig, options: list[Option], parameters: dict[str, str | None]
) -> list[Option]:
    """Each --param replaces the option of its name. `parameters` has their kinds of value."""
    for key, value in lit_config.params.items():
        name = key.lower().replace("_", "-")
        if name not in parameters:
            known = ", ".join(parameters)
            lit_config.warning("fprepro ignores --param %s; it takes %s" % (key, known))
            continue
        kind = parameters[name]
        options = [option for option in options if option[0] != name]
        # A path means the same as where lit was started, although fprepro runs elsewhere.
        if kind in ("DIR", "FILE") or (kind == "CMD" and "/" in value and os.path.exists(value)):
            value = os.path.abspath(value)
        if kind or value.lower() not in ("0", "false", "off", "no"):
            options.append((name, value if kind else None))
    return options


def check_tests(
    lit_config: LitConfig, command: list[str], folder: str | None, tests: dict[str, str]
) -> None:
    """A test that the suite has gained must not go unnoticed."""
    listing = subprocess.run(command, cwd=folder, capture_output=True)
    if listing.returncode:
        lit_config.fatal(listing.stderr.decode(errors="replace"))
    known = {name.replace("\\", "\\\\").replace("\n", "\\n") for name in tests.values()}
    new = set(os.fsdecode(listing.stdout).split("\n")[:-1]) - known
    if new:
        lit_config.error("the suite has new tests, %r; run lit-config again" % sorted(new))


def configure(
    config: TestingConfig,
    lit_config: LitConfig,
    name: str,
    program: str,
    suite: str,
    folder: str | None,
    options: list[Option],
    parameters: dict[str, str | None],
    tests: dict[str, str],
) -> None:
    """`folder` is where lit-config ran, and so where the paths in its options start."""
    if not os.access(program, os.X_OK):
        lit_config.fatal("%s is gone; run `fprepro lit-config` again" % program)
    folder = folder if folder and os.path.isdir(folder) else None
    options = apply_parameters(lit_config, options, parameters)
    listing = [program, "list", "--tests-only", suite] + spell(options)
    check_tests(lit_config, listing, folder, tests)

    # lit runs the tests side by side, so each gets one worker.
    kept = spell(option for option in options if option[0] != "test")
    command = [program, "run", "--as-one-test", "-j1", suite] + kept
    config.name = name
    config.suffixes = [".test"]
    config.test_format = Format(command, folder, tests)

    # For hand-written RUN lines.
    shared = ("target", "cc", "cxx", "fc", "nvcc", "cflags", "ldflags", "run-under", "remote-host",
              "remote-client", "work-dir")
    line = shell_line(spell(option for option in options if option[0] in shared))
    config.substitutions.append(("%fprepro_options", as_substitute(line)))
    config.environment["PATH"] = os.path.dirname(program) + os.pathsep + config.environment["PATH"]
    for variable in ("HOME", "XDG_CACHE_HOME"):
        if variable in os.environ:
            config.environment[variable] = os.environ[variable]
