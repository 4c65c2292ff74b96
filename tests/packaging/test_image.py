"""The Dockerfile, built by ENGINE on BASE_IMAGE, and used as docs/deploying.md says."""

import json
import os
import shlex
import signal
import subprocess
import unittest
import urllib.request
from typing import Any

from engines import Buildah, Container, DockerLike, Engine
from support import Server, attempt, run, scratch_folder

TOKEN = "a-token-from-the-environment-0123456789"
LOOPBACK = "--env=ECSD_LISTEN=127.0.0.1:0"
YOURSELF = "--user=1234:1234"

SCRIPT = """
room.defaults { births = 1 }
room.component("Rabbit")
room.system("breed", function()
  for _ = 1, room.context.births do room.spawn { Rabbit = {} } end
end)
"""


def post(address: str, path: str, token: str, method: str, **params: object) -> Any:
    body = json.dumps({"id": 1, "method": method, "params": params}).encode()
    headers = {"Authorization": f"Bearer {token}"}
    request = urllib.request.Request(f"http://{address}{path}", body, headers)
    with urllib.request.urlopen(request) as response:
        return json.load(response)["result"]


class ImageTest(unittest.TestCase):
    engine: Engine

    @classmethod
    def setUpClass(cls) -> None:
        name, folder = os.environ["ENGINE"], cls.enterClassContext(scratch_folder())
        folder.chmod(0o711)  # Buildah's containers are in it, and do not run as its owner
        cls.engine = Buildah(folder) if name == "buildah" else DockerLike(name)
        cls.engine.build(os.environ["BASE_IMAGE"])
        cls.addClassCleanup(cls.engine.remove_image)

    def setUp(self) -> None:
        self.scripts = self.enterContext(scratch_folder())
        (self.scripts / "rabbits.lua").write_text(SCRIPT)
        (self.scripts / "rabbits.lua").chmod(0o644)
        self.scripts.chmod(0o777)

    def create(self, *options: str, arguments: str = "") -> Container:
        mount = f"--volume={self.scripts}:/scripts"
        container = self.engine.create([mount, *options], shlex.split(arguments))
        self.addCleanup(run, *container.remove)
        return container

    def start(self, container: Container) -> Server:
        return self.engine.server(self, *container.start)

    def test_it_serves_stops_cleanly_and_keeps_its_data(self) -> None:
        container = self.create(LOOPBACK)
        daemon = self.start(container)
        daemon.address()
        token = run(*container.execute, "cat", "/data/token").strip()
        run(*container.execute, "ecsctl", "room.create", "field", "--script", "rabbits")
        post(daemon.address(), "/rooms/field", token, "room.step", frames=3)
        self.assertEqual(daemon.stop(), 0, daemon.log)
        self.assertIn("stopped, with everything saved", daemon.log)

        daemon = self.start(container)
        found = post(daemon.address(), "/rooms/field", token, "query", query="Rabbit")
        self.assertEqual(len(found["rows"]), 3)
        backup = subprocess.check_output([*container.execute, "ecsctl", "backup", "-"])
        self.assertTrue(backup.startswith(b"SQLite format 3\0"))

    def test_it_takes_its_settings_from_the_environment(self) -> None:
        container = self.create(LOOPBACK, f"--env=ECSD_TOKEN={TOKEN}", "--env=ECSD_THREADS=3")
        daemon = self.start(container)
        post(daemon.address(), "/", TOKEN, "room.list")
        self.assertIn("with 3 event loops", daemon.log)

    def test_it_is_unprivileged_and_has_the_inspector_but_no_toolchain(self) -> None:
        container = self.create(LOOPBACK)
        address = self.start(container).address()
        with urllib.request.urlopen(f"http://{address}/inspector.js") as script:
            self.assertIn(b"notices.txt", script.read())
        self.assertEqual(run(*container.execute, "stat", "--format=%u", "/data/token"), "7420\n")
        self.assertEqual(list(self.engine.configuration()["Volumes"]), ["/data"])
        programs = set(run(*container.execute, "ls", "/usr/bin").split())
        self.assertEqual(programs & {"cc", "meson", "node", "python3"}, set())

    def test_its_health_check_passes_only_while_a_daemon_answers(self) -> None:
        _, *check = self.engine.configuration()["Healthcheck"]["Test"]
        container = self.create(LOOPBACK)
        self.start(container).address()
        run(*container.execute, *check)
        run(*container.execute, "rm", "/data/ecsd.sock")
        self.assertEqual(attempt(*container.execute, *check).returncode, 3)

    def test_it_sweeps_a_script_and_leaves_the_last_frames_to_their_user(self) -> None:
        sweep = "sim rabbits.lua --frames 10 --from 10 --seeds 1..2 --sweep births=1,3"
        arguments = f"{sweep} --sample 'n=count() of Rabbit' --output sweep.csv"
        results = run(*self.create(YOURSELF, arguments=arguments).start)
        counts = [json.loads(line)["entities"] for line in results.splitlines()]
        self.assertEqual(counts, [10, 10, 30, 30])
        self.assertEqual(
            (self.scripts / "sweep.csv").read_text().splitlines(),
            ["seed,births,frame,n", "1,1,10,10", "2,1,10,10", "1,3,10,30", "2,3,10,30"],
        )

    def test_a_stopped_sweep_is_resumed_and_then_served(self) -> None:
        def sweep(frames: int) -> Container:
            runs = f"--frames {frames} --seeds 1..2 --sweep births=0 --jobs 1 --data run"
            return self.create(YOURSELF, arguments=f"sim rabbits.lua {runs}")

        run(*sweep(10).start)
        simulation = self.start(sweep(10**12))
        simulation.wait_for("resuming at frame 10")
        self.assertEqual(simulation.stop(), 128 + signal.SIGTERM)
        last = int(simulation.wait_for(r'"frame":(\d+).*"stopped":"SIGTERM"')[1]) + 1

        resumed = attempt(*sweep(last).start)
        self.assertEqual(resumed.returncode, 0, resumed.stderr)
        self.assertIn(f"resuming at frame {last - 1}", resumed.stderr)

        server = self.create(YOURSELF, LOOPBACK, "--env=ECSD_DATA=/scripts/run")
        self.start(server).address()
        info = run(*server.execute, "ecsctl", "--room=rabbits-2-births=0", "room.info")
        self.assertEqual(json.loads(info)["frame"], last)
        self.assertNotIn("script_error", json.loads(info))
