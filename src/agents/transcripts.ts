// The agents whose sessions are JSON or JSON Lines. This is apart from `AGENTS`, which every hook call loads.
import { transcript as claude } from "./claude/transcript.ts";
import { transcript as cline } from "./cline/transcript.ts";
import { transcript as codex } from "./codex/transcript.ts";
import { transcript as copilot } from "./copilot/transcript.ts";
import { transcript as droid } from "./droid/transcript.ts";
import { transcript as gemini } from "./gemini/transcript.ts";
import { transcript as pi } from "./pi/transcript.ts";
import { transcript as qwen } from "./qwen/transcript.ts";
import { KNOWN_AGENTS, type Known } from "./setups.ts";
import type { Transcript } from "./transcript.ts";

export interface Recorder extends Known {
  transcript: Transcript;
}

const TRANSCRIPTS: Record<string, Transcript> = { claude, codex, gemini, copilot, qwen, droid, pi, cline };

export const RECORDERS: readonly Recorder[] = KNOWN_AGENTS.flatMap((known) => {
  const transcript = TRANSCRIPTS[known.name];
  return transcript ? { ...known, transcript } : [];
});
