import { execFile } from "node:child_process"

/**
 * `hermes-git install` fills this in. Each event has a pattern for the tools that it is wanted for.
 * @type {{binary: string, events: Record<string, string | undefined>}}
 */
const CONFIG = { "binary": "hermes-git", "events": {} }
const TIMEOUT_MS = 30_000

/**
 * @typedef {{hook_event_name: string, tool_name?: string} & Record<string, unknown>} Payload
 * @typedef {{person?: string, model?: string}} Notes
 */

let saidMissing = false

/**
 * Hands an event to hermes-git, if it wants it. Never rejects, and never takes longer than the timeout.
 * @param {string} host
 * @param {Payload} payload
 * @returns {Promise<Notes>}
 */
export async function callHook(host, payload) {
  const tools = CONFIG.events[payload.hook_event_name]
  if (tools === undefined || !new RegExp(tools).test(payload.tool_name ?? "")) return {}
  try {
    const reply = JSON.parse((await run(host, JSON.stringify(payload))) || "{}")
    return { person: reply.systemMessage, model: reply.hookSpecificOutput?.additionalContext }
  } catch (error) {
    if (saidMissing || /** @type {NodeJS.ErrnoException} */ (error).code !== "ENOENT") return {}
    saidMissing = true
    return { person: `hermes-git: ${CONFIG.binary} is missing, so nothing is synced` }
  }
}

/**
 * @param {string} host
 * @param {string} input
 * @returns {Promise<string>}
 */
function run(host, input) {
  return new Promise((resolve, reject) => {
    const child = execFile(CONFIG.binary, ["hook", host], (error, stdout) => {
      clearTimeout(timer)
      return error ? reject(error) : resolve(stdout)
    })
    // This does not wait for the output to close, which a stray child could keep open.
    const timer = setTimeout(() => {
      child.kill("SIGKILL")
      resolve("")
    }, TIMEOUT_MS)
    // A binary that has gone closes the pipe, and the callback reports why.
    child.stdin?.on("error", () => {}).end(input)
  })
}

/**
 * Keeps a callback's errors from the host, which would fail the prompt or deny the tool.
 * @template {unknown[]} Args
 * @template Result
 * @param {(...args: Args) => Result | Promise<Result>} callback
 * @returns {(...args: Args) => Promise<Result | undefined>}
 */
export function guarded(callback) {
  return async (...args) => {
    try {
      return await callback(...args)
    } catch {
      return undefined
    }
  }
}
