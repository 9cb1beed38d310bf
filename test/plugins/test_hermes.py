"""The installed Hermes plugin, between a fake Hermes and a fake binary."""

import contextlib
import io
import json
import os
import runpy
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any
from unittest import mock

from home import HomeTestCase


class PluginTest(HomeTestCase):
    def setUp(self) -> None:
        super().setUp()
        self.hooks: dict[str, Callable[..., object]] = {}
        register = runpy.run_path(str(self.home / ".hermes/plugins/hermes-git/__init__.py"))["register"]
        self.module = register.__globals__
        register(self)
        self.answer("")
        self.screen = self.enterContext(contextlib.redirect_stderr(io.StringIO()))

    def register_hook(self, hook_name: str, callback: Callable[..., object]) -> None:
        self.hooks[hook_name] = callback

    def register_command(self, name: str, handler: Callable[[str], str], description: str, args_hint: str) -> None:
        self.assertEqual(name, "git")
        self.command = handler

    def answer(self, script: str) -> None:
        """Puts in the binary's place a script that records its input, and then does this."""
        self.binary.unlink()
        self.binary.write_text(f'#!/bin/sh\n{{ cat; echo; }} >>"$HOME/calls"\n{script}\n')
        self.binary.chmod(0o755)

    def calls(self) -> list[dict[str, Any]]:
        record = self.home / "calls"
        return [json.loads(line) for line in record.read_text().splitlines() if line] if record.exists() else []

    def send(self, event: str, session: str = "s", **fields: object) -> object:
        return self.hooks[event](session_id=session, turn_id="t", task_id=session, **fields)

    def hermes_has(self, module: str, **functions: Callable[..., object]) -> None:
        self.enterContext(mock.patch.dict(sys.modules, {module: SimpleNamespace(**functions)}))

    def test_a_turn_starts_a_process_only_where_one_is_needed(self) -> None:
        self.send("pre_llm_call", conversation_history=[{"role": "user", "content": "private", "api_content": "note"}])
        for tool in ("read_file", "web_search", "browser_click", "write_file"):
            self.send("pre_tool_call", tool_name=tool, args={"path": "a"})
            self.send("post_tool_call", tool_name=tool, args={"path": "a"})
        self.send("pre_tool_call", session="", tool_name="write_file")
        self.send("post_llm_call", assistant_response="Done.")
        self.send("on_session_end", completed=True)

        start, read, before, after, end = self.calls()
        self.assertEqual(start["extra"]["conversation_history"], [{"api_content": "note"}])
        self.assertEqual([call["tool_name"] for call in (read, before, after)], ["read_file", "write_file", "write_file"])
        self.assertEqual((after["hook_event_name"], after["tool_input"]), ("post_tool_call", {"path": "a"}))
        self.assertEqual((end["extra"]["assistant_response"], end["extra"]["completed"]), ("Done.", True))

    def test_a_reply_before_a_verification_goes_along(self) -> None:
        said = [("assistant", "Old."), ("user", "Go."), ("assistant", "Commit: s"), ("tool", "ok"), ("assistant", "Verified.")]
        history = [{"role": role, "content": text} for role, text in said]
        self.send("post_llm_call", assistant_response="Verified.", conversation_history=history)
        self.send("on_session_end", completed=True)
        self.assertEqual(self.calls()[0]["extra"]["assistant_response"], "Commit: s\nVerified.")

    def test_a_remote_terminal_starts_none(self) -> None:
        os.environ["TERMINAL_ENV"] = "ssh"
        self.send("pre_llm_call")
        self.assertEqual(self.calls(), [])

    def test_notes_reach_the_model_and_the_person(self) -> None:
        self.answer("""echo '{"context": "for the model", "message": "for the person"}'""")
        self.assertEqual(self.send("pre_llm_call"), {"context": "for the model"})
        self.assertEqual(self.screen.getvalue(), "for the person\n")

    def test_a_note_at_a_turn_end_waits_for_the_reply_but_not_past_the_exit(self) -> None:
        self.answer("""echo '{"message": "committed"}'""")
        with mock.patch("threading.Timer"):
            self.send("on_session_end")
        self.assertEqual(self.screen.getvalue(), "")
        self.answer("")
        self.send("on_session_finalize")
        self.assertEqual(self.screen.getvalue(), "committed\n")

    def test_the_tui_gets_notes_as_events(self) -> None:
        emit = mock.Mock()
        self.hermes_has("tui_gateway.server", _emit=emit)
        self.send("pre_llm_call")
        self.hermes_has("gateway.session_context", get_session_env=lambda _: "window")
        self.answer("""echo '{"message": "pulled"}'""")
        self.send("pre_llm_call")
        self.assertEqual([call["plugin"]["shows"] for call in self.calls()], [False, True])
        emit.assert_called_once_with("review.summary", "window", {"text": "pulled"})

    def test_a_broken_or_slow_binary_does_no_harm(self) -> None:
        self.module["HOOK_TIMEOUT_S"] = 0.2
        for script in ("echo '{'", "echo '[1]'", "exec sleep 600"):
            with self.subTest(script), self.assertLogs(level="WARNING"):
                self.answer(script)
                self.assertIsNone(self.send("pre_tool_call", tool_name="terminal"))

    def test_a_missing_binary_is_named_once(self) -> None:
        self.binary.unlink()
        self.assertEqual([self.send("pre_llm_call"), self.send("pre_llm_call")], [None, None])
        self.assertEqual(self.screen.getvalue().count("is missing"), 1)
        self.assertIn("No such file", self.command("status"))

    def test_the_command_runs_only_its_verbs_and_where_the_session_is(self) -> None:
        self.hermes_has("tools.terminal_tool", get_session_cwd=lambda task: self.home / task)
        (self.home / "a").mkdir()
        self.send("pre_llm_call", session="a")
        self.answer('echo "$(pwd -P) $#:$*"')
        self.assertEqual(self.command(""), f"{self.home}/a 1:status")
        self.assertEqual(self.command("turns '$(x); y'"), f"{self.home}/a 2:turns $(x); y")
        self.assertIn("usage", self.command("safe-push"))
        self.assertIn("quotation", self.command("undo 'a"))

    def test_undo_does_not_guess_between_two_sessions(self) -> None:
        self.hermes_has("tools.terminal_tool", get_session_cwd=lambda task: self.home / task)
        self.send("pre_llm_call", session="a")
        self.send("pre_llm_call", session="b")
        self.answer('[ "$1" = hook ] || echo ran')
        self.assertIn(f"/git undo -C {self.home}/b", self.command("undo"))
        self.assertEqual(self.command("undo -C b"), "ran")
        self.assertIn(f"/git task merge -C {self.home}/b", self.command("task merge"))
        self.assertEqual(self.command("task"), "ran")
        self.send("on_session_finalize", session="b")
        self.assertEqual(self.command("undo"), "ran")
