// Forwards OpenCode's events to hermes-git, and its notes to the person and the model.
import { isMainThread } from "node:worker_threads"
import { callHook, guarded } from "./hook.js"

/**
 * The parts of OpenCode's interface that are used here.
 * @typedef {{tool: string, sessionID: string, callID: string, args?: unknown}} Call
 * @typedef {{
 *   id: string, sessionID: string, messageID: string, type: string, text?: string, synthetic?: boolean,
 *   callID?: string, state?: {status: string, error?: string},
 * }} Part
 * @typedef {{
 *   id: string, parentID?: string, agent?: string, role?: string, summary?: unknown,
 *   time?: {completed?: number}, finish?: string, error?: {name: string},
 * }} Info
 * @typedef {{type: string, properties: {sessionID?: string, info?: Info, part?: Part, error?: {name: string}}}} BusEvent
 * @typedef {{tui: {showToast(request: {body: {title: string, message: string, variant: string}}): Promise<unknown>}}} Client
 */

/** One conversation. OpenCode does not wait for its events to be handled, so a queue keeps their order. */
class Session {
  /** @type {Promise<unknown>} */
  queue = Promise.resolve()
  /**
   * What is known of the turn under way, if one is.
   * @type {{outcome?: string, error?: string, answer?: string, text?: Part} | undefined}
   */
  turn
  /**
   * The calls that have had no after-event yet.
   * @type {Map<string, Record<string, unknown>>}
   */
  calls = new Map()

  /**
   * @param {{session_id: string, cwd: string, agent_id?: string, agent_type?: string}} identity
   * @param {(text: string) => void} show
   */
  constructor(identity, show) {
    this.identity = identity
    this.show = show
  }

  /**
   * Returns the notes for the model, if there are any.
   * @param {string} name
   * @param {Record<string, unknown>} [fields]
   */
  forward(name, fields) {
    const sent = this.queue.then(guarded(async () => {
      const { person, model } = await callHook("opencode", { hook_event_name: name, ...this.identity, ...fields })
      if (person) this.show(person)
      return model
    }))
    this.queue = sent
    return sent
  }

  /**
   * @param {string} name
   * @param {string} id
   * @param {string} [error]
   */
  async endCall(name, id, error) {
    const call = this.calls.get(id)
    this.calls.delete(id)
    return call && this.forward(name, { ...call, error })
  }

  /** @param {BusEvent} event */
  observe({ type, properties: { info, part, error } }) {
    if (type === "session.compacted") void this.forward(type)
    const turn = this.turn
    if (!turn) return
    if (part?.type === "text") turn.text = part
    if (part?.callID && part.state?.status === "error") void this.endCall("tool.error", part.callID, part.state.error)
    if (type === "session.error") turn.error = error?.name ?? "error"
    if (info?.role === "assistant" && info.time?.completed && !info.summary) {
      Object.assign(turn, { answer: info.id, outcome: info.finish, error: info.error?.name })
    }
    if (type === "session.idle") {
      this.turn = undefined
      // An interrupted call reports its error only after the turn's end.
      for (const id of [...this.calls.keys()]) void this.endCall("tool.error", id)
      const reply = turn.text?.messageID === turn.answer ? turn.text?.text : undefined
      void this.forward(type, { outcome: turn.outcome, error: turn.error, last_assistant_message: reply })
    }
  }
}

/** @param {{client: Client, directory: string}} host */
export const HermesGit = async ({ client, directory }) => {
  /** @type {Map<string, Session>} */
  const sessions = new Map()

  /** @param {string} message */
  function show(message) {
    // The terminal UI runs plugins in a worker, where stderr would spoil the screen.
    if (isMainThread) process.stderr.write(`${message}\n`)
    void guarded(() => client.tui.showToast({ body: { title: "hermes-git", message, variant: "info" } }))()
  }

  /** @param {string} id */
  function sessionOf(id) {
    const session = sessions.get(id) ?? new Session({ session_id: id, cwd: directory }, show)
    sessions.set(id, session)
    return session
  }

  return {
    "chat.message": guarded(async (/** @type {{sessionID: string}} */ { sessionID }, /** @type {{message: Info, parts: Part[]}} */ { message, parts }) => {
      const session = sessionOf(sessionID)
      const joinsTurn = session.turn !== undefined
      session.turn = {}
      if (joinsTurn) return
      const prompt = parts.find((part) => part.type === "text" && !part.synthetic)?.text
      const text = await session.forward("chat.message", { prompt })
      // Parts are sorted by id, so this one comes last.
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}z`
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    }),

    "tool.execute.before": guarded(async (/** @type {Call} */ { tool, sessionID, callID }, /** @type {{args: unknown}} */ { args }) => {
      const session = sessionOf(sessionID)
      const call = { tool_name: tool, tool_use_id: callID, tool_input: args }
      session.turn ??= {}
      session.calls.set(callID, call)
      await session.forward("tool.execute.before", call)
    }),

    "tool.execute.after": guarded(async (/** @type {Call} */ { sessionID, callID }, /** @type {{output?: string, content?: unknown[]}} */ result) => {
      const text = await sessionOf(sessionID).endCall("tool.execute.after", callID)
      // An MCP tool has a list of contents in place of the output.
      if (text && result.content) result.content.push({ type: "text", text })
      else if (text) result.output = `${result.output ?? ""}\n\n${text}`
    }),

    event: guarded((/** @type {{event: BusEvent}} */ { event }) => {
      const { sessionID, info } = event.properties
      if (event.type === "session.created" && info?.parentID) {
        const identity = { ...sessionOf(info.parentID).identity, agent_id: info.id, agent_type: info.agent }
        sessions.set(info.id, new Session(identity, show))
      }
      sessions.get(sessionID ?? "")?.observe(event)
    }),

    // A headless run exits as soon as this returns.
    dispose: guarded(async () => {
      const ends = [...sessions.values()].map((session) => (session.identity.agent_id && !session.turn ? session.queue : session.forward("dispose")))
      await Promise.all(ends)
    }),
  }
}
