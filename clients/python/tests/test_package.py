"""The package against its manual and the daemon's own description, and as an installed one."""

import doctest
import inspect
import re
import shutil
import subprocess
import sys
from typing import get_args

import ecsd
from ecsd.client import SESSION_METHODS
from ecsd.errors import DaemonErrorKind

from .daemon import PACKAGE, DaemonTest

# For each function that stands for a method, the method's params that it leaves to others.
WRAPPERS: dict[str, tuple[str, set[str]]] = {
    "join": ("join", set()),
    "leave": ("leave", set()),
    "transaction": ("transaction", set()),
    "query": ("query", {"return", "select", "explain"}),
    "select": ("query", {"return", "explain"}),
    "subscribe": ("subscribe", {"encoding"}),
    "mirror": ("subscribe", {"encoding"}),
    "observe": ("observe", set()),
}


class PackageTest(DaemonTest):
    def test_it_has_not_drifted_from_the_daemon(self) -> None:
        document = self.world.call("rpc.discover")
        self.assertCountEqual(get_args(DaemonErrorKind), document["components"]["errors"])
        project = (PACKAGE / "pyproject.toml").read_text()
        self.assertIn(f'\nversion = "{document["info"]["version"]}"\n', project)
        params = {m["name"]: {p["name"] for p in m["params"]} for m in document["methods"]}
        self.assertLessEqual(SESSION_METHODS.keys(), params.keys())
        for function, (method, left_out) in WRAPPERS.items():
            taken = set(inspect.signature(getattr(self.world, function)).parameters)
            self.assertEqual(taken | left_out, params[method], function)

    def test_the_examples_in_the_manual_give_what_it_shows(self) -> None:
        page = PACKAGE.parents[1] / "docs/python.md"
        text = re.sub(r"(?m)^```.*$", "", page.read_text())
        examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
        runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
        outcome = runner.run(examples)
        self.assertEqual(outcome.failed, 0)
        self.assertGreater(outcome.attempted, 15)

    def test_it_installs_and_runs_its_readme_outside_the_checkout(self) -> None:
        source, site = self.scratch / "source", self.scratch / "site"
        shutil.copytree(PACKAGE, source, ignore=shutil.ignore_patterns("build", "*.egg-info"))
        install = "-m pip install --no-index --no-build-isolation --no-cache-dir --target"
        self.python(*install.split(), str(site), str(source))
        self.assertCountEqual([each.name.split("-")[0] for each in site.iterdir()], ["ecsd"] * 2)
        self.assertTrue((site / ecsd.__name__ / "py.typed").exists())

        example = (PACKAGE / "README.md").read_text().split("```")[1].removeprefix("python")
        printed = self.python("-ISc", f"import sys; sys.path.append({str(site)!r}){example}")
        self.assertEqual(printed, "{'entity': [1], 'Position.x': [1.5], 'Position.y': [0]}\n")

    def python(self, *arguments: str) -> str:
        done = subprocess.run(
            [sys.executable, *arguments], cwd=self.scratch, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout
