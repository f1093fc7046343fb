import claude from "./claude.js";
import cline from "./cline.js";
import codex from "./codex.js";
import copilot from "./copilot.js";
import droid from "./droid.js";
import gemini from "./gemini.js";
import kilo from "./kilo.js";
import opencode from "./opencode.js";
import opencode2 from "./opencode2.js";
import pi from "./pi.js";
import qwen from "./qwen.js";

export const AGENTS = [claude, codex, gemini, copilot, opencode, opencode2, kilo, qwen, droid, pi, cline];
