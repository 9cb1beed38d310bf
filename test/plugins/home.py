"""A private home with the Hermes plugin installed in it."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock


class HomeTestCase(unittest.TestCase):
    """HERMES_GIT names the binary under test. The plugin runs `self.binary`, which starts as a link to it."""

    def setUp(self) -> None:
        # A worker that outlives its hook may still be writing when the test ends.
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))).resolve()
        self.binary = self.home / "it's here" / "hermes-git"
        self.binary.parent.mkdir()
        self.binary.symlink_to(os.environ["HERMES_GIT"])
        private = {"HOME": str(self.home), "PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        self.enterContext(mock.patch.dict(os.environ, private, clear=True))
        self.run_program(self.binary, "install", "hermes", "--plugin")

    def run_program(self, *command: str | Path) -> str:
        return subprocess.run(command, cwd=self.home, check=True, stdout=subprocess.PIPE, text=True).stdout
