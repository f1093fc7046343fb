// Each agent's protocol with its set-up. This is apart from `AGENTS`, which every hook call loads.
import { AGENTS } from "./agents.ts";
import { setup as claude } from "./claude/setup.ts";
import { setup as cline } from "./cline/setup.ts";
import { setup as codex } from "./codex/setup.ts";
import { setup as copilot } from "./copilot/setup.ts";
import { setup as cursor } from "./cursor/setup.ts";
import { setup as droid } from "./droid/setup.ts";
import { setup as gemini } from "./gemini/setup.ts";
import { setup as kilo } from "./kilo/setup.ts";
import { setup as opencode } from "./opencode/setup.ts";
import { setup as pi } from "./pi/setup.ts";
import type { Agent } from "./protocol.ts";
import { setup as qwen } from "./qwen/setup.ts";
import type { Setup } from "./setup.ts";

export interface Known {
  name: string;
  title: string;
  agent: Agent;
  setup: Setup;
}

const SETUPS: Record<string, Setup> = {
  claude,
  codex,
  gemini,
  copilot,
  cursor,
  opencode,
  qwen,
  droid,
  pi,
  cline,
  kilo,
};

export const KNOWN_AGENTS: readonly Known[] = [...AGENTS].flatMap(([name, agent]) => {
  const setup = SETUPS[name];
  return setup ? { name, title: agent.title, agent, setup } : [];
});
