"""Forwards Hermes' events to hermes-git, shows its notes, and adds the /git command."""

from __future__ import annotations

import contextlib
import functools
import itertools
import json
import logging
import os
import re
import shlex
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any, Protocol, TypedDict


class Config(TypedDict):
    binary: str
    events: dict[str, str]  # each with a pattern for the tools that it is wanted for


# `hermes-git install` fills this in.
CONFIG: Config = { "binary": "hermes-git", "events": {} }  # fmt: skip

HOOK_TIMEOUT_S = 25  # at 30, Hermes blocks the tool
COMMAND_TIMEOUT_S = 120
REPLY_DRAWN_S = 0.7  # a turn ends just before its reply is on the screen
LOOKING_VERBS = ("status", "turns", "task")
CHANGING_VERBS = ("undo", "keep", "pause", "resume")
CHANGING_TASK_VERBS = ("switch", "ready", "merge")
USAGE = f"[{'|'.join(LOOKING_VERBS + CHANGING_VERBS)}] [-C DIR]"

logger = logging.getLogger(__name__)


class Context(Protocol):
    """The part of Hermes' plugin interface that is used here."""

    def register_hook(self, hook_name: str, callback: Callable[..., object]) -> None: ...

    def register_command(self, name: str, handler: Callable[[str], str], description: str, args_hint: str) -> None: ...


def ask_hermes(module: str, function: str, *args: object) -> str:
    """Calls a function that not every release has, or that not every front end loads."""
    try:
        return str(getattr(sys.modules[module], function)(*args) or "")
    except Exception:
        return ""


def starting_directory() -> str:
    return ask_hermes("agent.runtime_cwd", "resolve_agent_cwd") or os.environ.get("TERMINAL_CWD") or os.getcwd()


def current_directory(task: str, tool: str) -> str:
    """Returns where the session's last command left it, if Hermes keeps track."""
    # The terminal files it under the gateway's key, and the other tools under the task.
    key = ask_hermes("tools.approval", "get_current_session_key", "") if tool == "terminal" else ""
    return ask_hermes("tools.terminal_tool", "get_session_cwd", key or task) if task else ""


def environment() -> dict[str, str]:
    """The desktop app runs several profiles in one process, and keeps the current one out of the environment."""
    home = ask_hermes("hermes_constants", "get_hermes_home")
    return {**os.environ, "HERMES_HOME": home} if home else dict(os.environ)


def person() -> Callable[[str], object] | None:
    """Returns a way to show text to the person, if this thread has one."""
    backend = sys.modules.get("tui_gateway.server")
    if backend is None:
        return lambda text: print(text, file=sys.stderr, flush=True)
    # Plugins have no call of their own for this. The TUI and the desktop app keep this event's text in the transcript.
    window = ask_hermes("gateway.session_context", "get_session_env", "HERMES_UI_SESSION_ID")
    emit = getattr(backend, "_emit", None)
    return (lambda text: emit("review.summary", window, {"text": text})) if window and emit else None


def earlier_replies(history: list[dict[str, Any]]) -> str:
    """Returns the turn's other replies, after which Hermes sent the model back to verify its work."""
    turn = list(itertools.takewhile(lambda m: m.get("role") != "user", reversed(history[:-1])))
    return "".join(f"{m.get('content')}\n" for m in reversed(turn) if m.get("role") == "assistant" and not m.get("tool_calls"))


class Outbox:
    """Notes on their way to the person."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.waiting: list[Callable[[], object]] = []

    def send(self, show: Callable[[], object], after_reply: bool) -> None:
        with self.lock:
            self.waiting.append(show)
        if after_reply:
            threading.Timer(REPLY_DRAWN_S, self.flush).start()
        else:
            self.flush()

    def flush(self) -> None:
        with self.lock:
            for show in self.waiting:
                with contextlib.suppress(Exception):  # the terminal may be gone
                    show()
            self.waiting.clear()


class Plugin:
    def __init__(self) -> None:
        self.replies: dict[str, object] = {}  # by turn, until it ends
        self.directories: dict[str, str] = {}  # of the conversations in this process, by session
        self.outbox = Outbox()
        self.said_missing = False

    def on_event(self, event: str, /, **fields: Any) -> dict[str, str] | None:
        try:
            context = self.forward(event, fields)
        except Exception:
            logger.warning("hermes-git: could not forward %s", event, exc_info=True)
            return None
        return {"context": context} if context else None

    def forward(self, event: str, fields: dict[str, Any]) -> str:
        """Returns the notes for the model."""
        session = fields.get("session_id") or fields.get("parent_session_id")
        tool, turn = fields.get("tool_name") or "", fields.get("turn_id") or ""
        is_remote = os.environ.get("TERMINAL_ENV", "").lower() not in ("", "local")
        if not session or is_remote or not re.match(CONFIG["events"][event], tool):
            return ""
        history = fields.pop("conversation_history", None) or []
        if event == "post_llm_call":
            # The turn's end follows at once, and takes the reply along.
            self.replies[turn] = earlier_replies(history) + (fields.get("assistant_response") or "")
            return ""
        if event == "on_session_end":
            fields["assistant_response"] = self.replies.pop(turn, None)
        # Of the conversation, only what hooks have added to it is of interest.
        fields["conversation_history"] = [{"api_content": m.get("api_content")} for m in history if m.get("role") == "user"]

        origin, directory = starting_directory(), current_directory(fields.get("task_id") or "", tool)
        self.follow(event, session, fields.get("platform"), directory or origin)
        show = person()
        reply = self.call_hook(
            {
                "hook_event_name": event,
                "session_id": session,
                "tool_name": tool,
                "tool_input": fields.pop("args", None),
                "extra": fields,
                "plugin": {"origin": origin, "dir": directory, "shows": show is not None},
            }
        )
        if show and reply.get("message"):
            self.outbox.send(functools.partial(show, reply["message"]), after_reply=event == "on_session_end")
        elif event == "on_session_finalize":
            self.outbox.flush()
        return reply.get("context", "")

    def follow(self, event: str, session: str, platform: object, directory: str) -> None:
        """Keeps track of where each conversation is, because a slash command is not told."""
        if event == "on_session_finalize":
            self.directories.pop(session, None)
        elif event in ("pre_llm_call", "on_session_end") and platform not in ("subagent", "cron"):
            self.directories[session] = directory

    def call_hook(self, payload: dict[str, object]) -> dict[str, str]:
        try:
            done = subprocess.run(
                [CONFIG["binary"], "hook", "hermes"],
                input=json.dumps(payload, default=str).encode(),
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=environment(),
                timeout=HOOK_TIMEOUT_S,
                start_new_session=True,  # Ctrl-C is meant for the agent
                check=False,
            )
        except FileNotFoundError:
            said, self.said_missing = self.said_missing, True
            return {} if said else {"message": f"hermes-git: {CONFIG['binary']} is missing, so nothing is synced"}
        return dict(json.loads(done.stdout or "{}"))

    def on_command(self, line: str) -> str:
        try:
            words = [os.path.expanduser(word) for word in shlex.split(line)] or ["status"]
            if words[0] not in LOOKING_VERBS + CHANGING_VERBS:
                return f"usage: /git {USAGE}"
            places = list(dict.fromkeys(self.directories.values())) or [starting_directory()]
            changes = words[0] in CHANGING_VERBS or (words[0] == "task" and any(word in CHANGING_TASK_VERBS for word in words))
            if len(places) > 1 and changes and "-C" not in words:
                return "Sessions are open in several directories. Choose one:\n" + "\n".join(
                    f"/git {shlex.join([*words, '-C', place])}" for place in places
                )
            return run_verb(words, places[-1])
        except (OSError, ValueError) as error:
            return f"hermes-git: {error}"


def run_verb(words: list[str], directory: str) -> str:
    process = subprocess.Popen(
        [CONFIG["binary"], *words],
        cwd=directory if os.path.isdir(directory) else None,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=environment(),
        start_new_session=True,
    )
    try:
        output = process.communicate(timeout=COMMAND_TIMEOUT_S)[0]
    except subprocess.TimeoutExpired:
        # It may be changing the repository, so it is left to finish.
        return f"hermes-git {words[0]} is still running. `hermes-git log` will have its result."
    return output.decode(errors="replace").strip() or "Nothing to report."


def register(ctx: Context) -> None:
    plugin = Plugin()
    # A session's start is followed at once by its first turn's, which does the same.
    for event in CONFIG["events"].keys() - {"on_session_start"}:
        ctx.register_hook(event, functools.partial(plugin.on_event, event))
    ctx.register_command("git", plugin.on_command, "Show, take back or pause what hermes-git publishes", USAGE)
