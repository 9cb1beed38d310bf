// Forwards Pi's events to hermes-git, and its notes to the person and the model.
import { callHook, guarded } from "./hook.js"

/**
 * The parts of Pi's interface that are used here.
 * @typedef {{type: string, text?: string}} Content
 * @typedef {{toolName: string, toolCallId: string, input: unknown}} Call
 * @typedef {Call & {isError: boolean, content: Content[], structuredContent?: {wall_time_seconds?: number}}} Result
 * @typedef {{
 *   cwd: string, hasUI: boolean,
 *   sessionManager: {getSessionId(): string}, ui: {notify(text: string, level: string): void},
 * }} Context
 * @typedef {{
 *   before_agent_start: {prompt: string}, tool_call: Call, tool_result: Result,
 *   agent_end: {messages: {role: string, content: Content[]}[]},
 *   agent_before_settle: {outcome: string}, agent_settled: {aborted: boolean},
 *   session_compact: unknown, session_shutdown: unknown,
 * }} Events
 * @typedef {<Name extends keyof Events>(name: Name, handler: (event: Events[Name], ctx: Context) => unknown) => void} On
 */

/**
 * Returns the notes for the model, if there are any.
 * @param {string} name
 * @param {Context} ctx
 * @param {Record<string, unknown>} [fields]
 */
async function forward(name, ctx, fields) {
  const session = { session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd }
  const { person, model } = await callHook("pi", { hook_event_name: name, ...session, ...fields })
  if (person && ctx.hasUI) ctx.ui.notify(person, "info")
  if (person && !ctx.hasUI) process.stderr.write(`${person}\n`)
  return model
}

/** @param {Call} call */
function describe(call) {
  return { tool_name: call.toolName, tool_use_id: call.toolCallId, tool_input: call.input }
}

/** @param {{on: On}} pi */
export default function (pi) {
  /** @type {On} */
  const on = (name, handler) => pi.on(name, guarded(handler))
  /**
   * Pi tells how a run went in several events, and an interrupted run gets only the last of them.
   * @type {{outcome?: string, last_assistant_message?: string}}
   */
  let ending = {}

  on("before_agent_start", async ({ prompt }, ctx) => {
    const content = await forward("before_agent_start", ctx, { prompt })
    return content ? { message: { customType: "hermes-git", content, display: false } } : undefined
  })
  on("tool_call", async (call, ctx) => {
    await forward("tool_call", ctx, describe(call))
  })
  on("tool_result", async (result, ctx) => {
    const facts = { outcome: result.isError ? "error" : "ok", duration_ms: 1000 * (result.structuredContent?.wall_time_seconds ?? 0) }
    const text = await forward("tool_result", ctx, { ...describe(result), ...facts })
    // Pi drops the structured result unless it comes back with the new content.
    return text ? { content: [...result.content, { type: "text", text }], structuredContent: result.structuredContent } : undefined
  })
  on("agent_end", ({ messages }) => {
    const reply = messages.findLast((message) => message.role === "assistant")
    ending = { last_assistant_message: reply?.content.map((part) => part.text ?? "").join("\n") }
  })
  on("agent_before_settle", ({ outcome }) => {
    ending.outcome = outcome
  })
  on("agent_settled", async ({ aborted }, ctx) => {
    const fields = { ...ending, aborted }
    ending = {}
    await forward("agent_settled", ctx, fields)
  })
  on("session_compact", async (_, ctx) => {
    await forward("session_compact", ctx)
  })
  on("session_shutdown", async (_, ctx) => {
    await forward("session_shutdown", ctx)
  })
}
