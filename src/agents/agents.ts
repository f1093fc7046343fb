import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import type { Agent, Input } from "./protocol.ts";

export const AGENTS: ReadonlyMap<string, Agent> = new Map(Object.entries({ claude, codex, gemini, cursor, copilot }));

/** Cursor and Copilot CLI also run the hooks in Claude Code's settings, with inputs of their own. */
export function callerOf(agent: Agent, input: Input): Agent {
  if (agent !== claude) return agent;
  return "cursor_version" in input ? cursor : "toolName" in input ? copilot : agent;
}
