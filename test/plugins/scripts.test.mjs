// The installed OpenCode and Pi plugins, between a fake host and a fake binary. HERMES_GIT names the binary under test.
import assert from "node:assert/strict"
import { execFileSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import test from "node:test"
import { pathToFileURL } from "node:url"

const NOTES = `echo '{"systemMessage": "for the person", "hookSpecificOutput": {"additionalContext": "for the model"}}'`

/**
 * Installs a host's plugin in a private home, and loads it.
 * @param {import("node:test").TestContext} t
 * @param {string} host
 * @param {string} file
 */
async function install(t, host, file) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "plugin-"))
  t.after(() => fs.rmSync(home, { recursive: true }))
  t.mock.method(process.stderr, "write", () => true)
  const [binary, record] = [path.join(home, "it's hermes-git"), path.join(home, "calls")]
  fs.symlinkSync(process.env.HERMES_GIT ?? "", binary)
  execFileSync(binary, ["install", host], { env: { HOME: home } })
  fs.writeFileSync(record, "")
  /** @param {string} script what the binary does after it has recorded its input */
  const answer = (script) => {
    fs.rmSync(binary, { force: true })
    fs.writeFileSync(binary, `#!/bin/sh\n{ cat; echo; } >>'${record}'\n${script}\n`, { mode: 0o755 })
  }
  answer("")
  return {
    module: await import(pathToFileURL(path.join(home, file)).href),
    answer,
    remove: () => fs.rmSync(binary),
    calls: () => fs.readFileSync(record, "utf8").split("\n").filter(Boolean).map((line) => JSON.parse(line)),
  }
}

/** @param {import("node:test").TestContext} t */
async function pi(t) {
  const world = await install(t, "pi", ".pi/agent/extensions/hermes-git.js")
  const handlers = new Map()
  world.module.default({ on: handlers.set.bind(handlers) })
  /** @type {string[]} */
  const shown = []
  const ui = { notify: (/** @type {string} */ text) => shown.push(text) }
  const context = { cwd: "/shop", hasUI: true, ui, sessionManager: { getSessionId: () => "s" } }
  return { ...world, shown, send: (/** @type {string} */ name, /** @type {unknown} */ event) => handlers.get(name)(event, context) }
}

/** @param {import("node:test").TestContext} t */
async function opencode(t) {
  const world = await install(t, "opencode", ".config/opencode/plugins/hermes-git.js")
  /** @type {string[]} */
  const shown = []
  const tui = { showToast: async (/** @type {{body: {message: string}}} */ { body }) => shown.push(body.message) }
  const hooks = await world.module.HermesGit({ client: { tui }, directory: "/shop" })
  /** @param {string} type */
  const emit = (type, properties = {}) => void hooks.event({ event: { type, properties: { sessionID: "s", ...properties } } })
  const prompt = async (sessionID = "s") => {
    const parts = [{ id: "prt_1", type: "text", text: "Go." }]
    await hooks["chat.message"]({ sessionID }, { message: { id: "m" }, parts })
    return parts
  }
  const answered = (finish = "stop") => emit("message.updated", { info: { id: "a", role: "assistant", time: { completed: 1 }, finish } })
  return { ...world, shown, hooks, emit, prompt, answered }
}

test("Pi: a turn is forwarded with how it ended, and a read has no after-event", async (t) => {
  const { send, calls } = await pi(t)
  await send("before_agent_start", { prompt: "Go." })
  for (const toolName of ["read", "write"]) {
    await send("tool_call", { toolName, toolCallId: "c", input: { path: "a" } })
    await send("tool_result", { toolName, toolCallId: "c", input: { path: "a" }, content: [] })
  }
  await send("agent_end", { messages: [{ role: "assistant", content: [{ type: "text", text: "Done." }] }] })
  await send("agent_before_settle", { outcome: "completed" })
  await send("agent_settled", { aborted: false })
  await send("agent_settled", { aborted: true })

  const events = calls().map((call) => `${call.hook_event_name} ${call.tool_name ?? call.prompt ?? call.outcome}`)
  assert.deepEqual(events, [
    "before_agent_start Go.", "tool_call read", "tool_call write", "tool_result write", "agent_settled completed", "agent_settled undefined",
  ])
  assert.equal(calls()[4].last_assistant_message, "Done.")
})

test("Pi: notes reach the model and the person, and never block a call", async (t) => {
  const { send, answer, shown } = await pi(t)
  answer(NOTES)
  assert.equal((await send("before_agent_start", {})).message.content, "for the model")
  assert.equal(await send("tool_call", { toolName: "bash" }), undefined)
  const result = await send("tool_result", { toolName: "bash", content: ["own"], structuredContent: "kept" })
  assert.deepEqual(result, { content: ["own", { type: "text", text: "for the model" }], structuredContent: "kept" })
  assert.deepEqual(shown, Array(3).fill("for the person"))
})

test("Pi: a broken or missing binary, or an odd event, does no harm", async (t) => {
  const { send, answer, remove, shown } = await pi(t)
  for (const script of ["exit 2", "echo '{'", "echo null"]) {
    answer(script)
    assert.equal(await send("before_agent_start", {}), undefined)
  }
  assert.equal(await send("tool_call", null), undefined)
  remove()
  assert.equal(await send("tool_call", { toolName: "bash", input: "x".repeat(1 << 20) }), undefined)
  assert.equal(await send("before_agent_start", {}), undefined)
  assert.deepEqual(shown.map((text) => text.includes("is missing")), [true])
})

test("Pi: a binary that hangs is given up on", async (t) => {
  const { send, answer } = await pi(t)
  answer("exec sleep 600")
  t.mock.timers.enable({ apis: ["setTimeout"] })
  const sent = send("tool_call", { toolName: "bash" })
  t.mock.timers.tick(30_000)
  assert.equal(await sent, undefined)
})

test("OpenCode: dispose waits for the turn's end, which has the reply", async (t) => {
  const { hooks, emit, prompt, answered, calls } = await opencode(t)
  await prompt()
  await prompt() // typed in mid-turn
  emit("message.part.updated", { part: { type: "text", messageID: "a", text: "Done." } })
  answered()
  emit("session.idle")
  emit("session.idle")
  await hooks.dispose()

  assert.deepEqual(calls().map((call) => call.hook_event_name), ["chat.message", "session.idle", "dispose"])
  assert.deepEqual(calls()[1], { hook_event_name: "session.idle", session_id: "s", cwd: "/shop", outcome: "stop", last_assistant_message: "Done." })
})

test("OpenCode: an interrupted turn ends its running call first, and has no outcome from an earlier turn", async (t) => {
  const { hooks, emit, prompt, answered, calls } = await opencode(t)
  await prompt()
  answered()
  emit("session.idle")
  await prompt()
  await hooks["tool.execute.before"]({ tool: "bash", sessionID: "s", callID: "c" }, { args: { command: "make" } })
  emit("session.error", { error: { name: "MessageAbortedError" } })
  emit("session.idle")
  emit("message.part.updated", { part: { type: "tool", callID: "c", state: { status: "error" } } })
  await hooks.dispose()

  const [failure, idle, ...rest] = calls().slice(4)
  assert.deepEqual([failure.hook_event_name, failure.tool_input], ["tool.error", { command: "make" }])
  assert.deepEqual([idle.hook_event_name, idle.outcome, idle.error, rest.length], ["session.idle", undefined, "MessageAbortedError", 1])
})

test("OpenCode: a sub-agent speaks under its top session", async (t) => {
  const { emit, prompt, calls } = await opencode(t)
  emit("session.created", { info: { id: "child", parentID: "s" } })
  emit("session.created", { info: { id: "grandchild", parentID: "child", agent: "general" } })
  await prompt("grandchild")
  assert.deepEqual(calls().map((call) => [call.session_id, call.agent_id, call.agent_type]), [["s", "grandchild", "general"]])
})

test("OpenCode: notes reach the model and the person, and a missing binary does no harm", async (t) => {
  const { hooks, prompt, answer, remove, shown } = await opencode(t)
  answer(NOTES)
  assert.deepEqual((await prompt()).map((part) => part.text), ["Go.", "for the model"])
  const [call, result] = [{ tool: "write", sessionID: "s", callID: "c" }, { output: "own" }]
  await hooks["tool.execute.before"](call, { args: {} })
  await hooks["tool.execute.after"](call, result)
  assert.equal(result.output, "own\n\nfor the model")
  assert.deepEqual(shown, Array(3).fill("for the person"))

  remove()
  assert.equal((await prompt("other")).length, 1)
  await hooks["tool.execute.before"](call, undefined)
  await hooks.dispose()
  assert.equal(shown.filter((text) => text.includes("is missing")).length, 1)
})
