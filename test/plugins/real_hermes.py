"""The real Hermes loads the plugin and runs its own tools, and the real binary publishes the turn. No model is needed."""

import contextlib
import importlib
import io
import os

from home import HomeTestCase


class RealHermesTest(HomeTestCase):
    def test_a_turn_is_published(self) -> None:
        shop = self.home / ".hermes/projects/shop"
        (self.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
        self.run_program("git", "init", "--quiet", "--bare", "remote.git")
        self.run_program("git", "clone", "--quiet", "remote.git", shop)
        (shop / "mine.txt").write_text("a person's\n")
        # Hermes would download this scanner for its terminal.
        os.environ["TIRITH_ENABLED"] = "false"
        self.enterContext(contextlib.chdir(shop))
        screen = self.enterContext(contextlib.redirect_stderr(io.StringIO()))

        # Hermes reads its home when it is imported.
        plugins, tools = importlib.import_module("hermes_cli.plugins"), importlib.import_module("model_tools")
        turn = {"session_id": "s", "task_id": "s", "turn_id": "s:1"}
        plugins.invoke_hook("pre_llm_call", user_message="Go.", **turn)
        for tool, args in (
            ("terminal", {"command": "mkdir docs && cd docs && echo made >made.txt && echo A=1 >.env"}),
            ("write_file", {"path": "new.txt", "content": "new\n"}),
        ):
            tools.handle_function_call(tool, args, tool_call_id=tool, **turn)
        plugins.invoke_hook("on_session_end", completed=True, interrupted=False, **turn)
        plugins.invoke_hook("on_session_finalize", session_id="s")

        published = self.run_program("git", "-C", "remote.git", "ls-tree", "-r", "--name-only", "main")
        self.assertEqual(published.split(), ["docs/made.txt", "docs/new.txt"])
        self.assertIn("pushed to origin/main", screen.getvalue())
        command = plugins.get_plugin_command_handler("git")
        self.assertIn("docs/.env", command("status"))
        self.assertIn("update 2 files", command("turns"))
        command("pause")
        self.assertIn("paused", command("status"))
        command("resume")
        command("undo")
        self.assertEqual(self.run_program("git", "-C", "remote.git", "ls-tree", "-r", "main"), "")
        notes = plugins.invoke_hook("pre_llm_call", user_message="Again.", **{**turn, "turn_id": "s:2"})
        self.assertIn("docs/.env", notes[0]["context"])
