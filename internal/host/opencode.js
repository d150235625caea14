// Passes OpenCode's events to `memo hook opencode`, in the form of Claude Code's hooks.
// Version 1 of OpenCode calls server, and version 2 setup. Without memo, it does nothing.
import { execFile } from "node:child_process"

// run returns memo's reply, which has at most one of context, deny and sendBack.
function run(payload) {
  return new Promise((resolve) => {
    const child = execFile("memo", ["hook", "opencode"], { timeout: 10000, windowsHide: true }, (_, out) => resolve(out))
    child.stdin.on("error", () => {}).end(JSON.stringify(payload))
  }).then(JSON.parse).catch(() => ({}))
}

// connect takes describe, which tells a session's parentID and whether it has messages.
function connect(cwd, describe) {
  const sessions = new Map()
  const send = async (hook_event_name, id, fields) => {
    const { parentID, agent } = sessions.get(id) ?? {}
    const who = parentID ? { session_id: parentID, agent_id: id, agent_type: agent } : { session_id: id }
    return run({ hook_event_name, cwd, ...who, ...fields })
  }
  return {
    sessions,
    async prompt(id, agent, prompt) {
      const replies = []
      if (!sessions.has(id)) {
        const session = { agent, ...(await describe(id).catch(() => ({}))) }
        sessions.set(id, session)
        replies.push(await send(session.parentID ? "SubagentStart" : "SessionStart", id, { source: session.resumed ? "resume" : "startup" }))
      }
      replies.push(await send("UserPromptSubmit", id, { prompt }))
      return replies.flatMap((reply) => reply.context ?? []).join("\n")
    },
    async before(id, tool_name, tool_input) {
      // An MCP tool is named SERVER_TOOL.
      const { deny } = /^(bash|shell)$|_/.test(tool_name) ? await send("PreToolUse", id, { tool_name, tool_input }) : {}
      if (deny) throw new Error(deny)
    },
    async after(id, tool_name, tool_input, tool_response, exit_code) {
      if (!/^(bash|shell|read|write|edit|(apply_)?patch)$/.test(tool_name)) return
      return (await send("PostToolUse", id, { tool_name, tool_input, tool_response, exit_code })).context
    },
    compact: (id) => send("PreCompact", id),
    async stop(id, last_assistant_message, canGoOn) {
      const session = sessions.get(id)
      if (!session) return
      const stop_hook_active = !canGoOn || Boolean(session.sentBack)
      session.sentBack = (await send(session.parentID ? "SubagentStop" : "Stop", id, { last_assistant_message, stop_hook_active })).sendBack
      return session.sentBack
    },
  }
}

const textOf = (parts) => parts.flatMap((part) => (part.type === "text" && !part.synthetic ? part.text : [])).join("\n")

async function server({ client, directory }) {
  const last = async (id) => (await client.session.messages({ path: { id }, query: { limit: 1 } })).data?.[0]
  const memo = connect(directory, async (id) => ({
    parentID: (await client.session.get({ path: { id } })).data.parentID,
    resumed: Boolean(await last(id)),
  }))
  const said = new Map()
  let stopping
  const stop = async (id) => {
    // A subagent's report has gone to its parent by now, so it cannot be sent back.
    const text = await memo.stop(id, said.get(id), !memo.sessions.get(id)?.parentID)
    if (text) await client.session.promptAsync({ path: { id }, body: { agent: memo.sessions.get(id).agent, parts: [{ type: "text", text, synthetic: true }] } })
  }
  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      const text = await memo.prompt(sessionID, message.agent, textOf(parts))
      memo.sessions.get(sessionID).agent = message.agent
      // Parts are ordered by id.
      if (text && parts.length) parts.push({ id: parts.at(-1).id + "m", sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },
    "tool.execute.before": ({ sessionID, tool }, { args }) => memo.before(sessionID, tool, args),
    async "tool.execute.after"({ sessionID, tool, args }, result) {
      const text = await memo.after(sessionID, tool, args, result?.output, result?.metadata?.exit)
      if (text && result) result.output += "\n\n" + text
    },
    "experimental.session.compacting": ({ sessionID }) => memo.compact(sessionID),
    "experimental.text.complete": async ({ sessionID }, { text }) => void said.set(sessionID, text),
    async event({ event: { type, properties } }) {
      if (type === "session.error") said.delete(properties.sessionID) // the turn did not end by itself
      if (type === "session.idle" && said.has(properties.sessionID)) stopping = stop(properties.sessionID).catch(() => {})
    },
    dispose: async () => stopping,
  }
}

async function setup({ location, session, tool }) {
  if (!session?.hook) return
  const messages = (sessionID) => session.context({ sessionID })
  const memo = connect(location.directory, async (sessionID) => {
    const { parentID, agent } = await session.get({ sessionID })
    return { parentID, agent, resumed: (await messages(sessionID)).length > 0 }
  })
  await session.hook("prompt", async ({ sessionID, prompt }) => {
    const text = await memo.prompt(sessionID, undefined, prompt.text)
    if (text) await session.synthetic({ sessionID, text, resume: false })
  })
  await tool.hook("execute.before", (call) => memo.before(call.sessionID, call.tool, call.input))
  await tool.hook("execute.after", async (call) => {
    if (call.status !== "completed") return
    const { content = [], metadata } = call.result
    const parts = typeof content === "string" ? [{ type: "text", text: content }] : content
    const text = await memo.after(call.sessionID, call.tool, call.input, textOf(parts), metadata?.exit)
    if (text) call.result = { ...call.result, content: [...parts, { type: "text", text }] }
  })
  await session.hook("compaction", async ({ sessionID }) => void (await memo.compact(sessionID)))
  await session.hook("experimental.idle", async ({ sessionID }) => {
    const reply = (await messages(sessionID)).findLast((message) => message.type === "assistant")
    const text = await memo.stop(sessionID, textOf(reply?.content ?? []), true)
    if (text) await session.synthetic({ sessionID, text })
  })
}

export default { id: "memo", server, setup }
