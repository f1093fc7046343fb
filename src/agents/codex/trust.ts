// Codex skips a hook until its `config.toml` holds the hook's hash, under a key made of the hook's file and position:
//
//   [hooks.state."/home/a/.codex/hooks.json:pre_tool_use:0:0"]
//   trusted_hash = "sha256:…" # rulesc
import { RulescError } from "../../base/errors.ts";
import { type Hook, sortedJson, valueOfToml } from "../settings-text.ts";

export interface Trust {
  key: string;
  hash: string;
}

const DEFAULT_SECONDS = 600;
/** Only while no other key has been put into the table. */
const OURS = /\r?\n\[hooks\.state\.(".*")\]\r?\ntrusted_hash = "[\w:]+" # rulesc\r?\n(?=(?:\s|#.*\n)*(?:\[|$))/g;

export function trustOf(file: string, { event, item, position }: Hook, sha256: (text: string) => string): Trust {
  const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
  const hook = Array.isArray(item.hooks) ? item.hooks[position[1]] : {};
  const identity = {
    event_name: name,
    matcher: item.matcher,
    hooks: [{ async: false, timeout: DEFAULT_SECONDS, ...hook }],
  };
  return { key: [file, name, ...position].join(":"), hash: `sha256:${sha256(sortedJson(identity))}` };
}

export function stateOf(config: string, { key, hash }: Trust): "trusted" | "untrusted" | "changed" | "disabled" {
  const state = Object(valueOfToml(config)).hooks?.state?.[key];
  if (state?.enabled === false) return "disabled";
  return state?.trusted_hash === hash ? "trusted" : state?.trusted_hash === undefined ? "untrusted" : "changed";
}

export function withTrust(config: string, trust: Trust): string {
  if (stateOf(config, trust) === "trusted") return config;
  const eol = config.includes("\r\n") ? "\r\n" : "\n";
  const heading = `[hooks.state.${JSON.stringify(trust.key)}]`;
  const [before, after] = config.split(heading);
  const edited =
    after === undefined
      ? `${config}${eol}${heading}${eol}trusted_hash = "${trust.hash}" # rulesc${eol}`
      : before + heading + after.replace(/^([^[]*?trusted_hash\s*=\s*)"[^"]*"/, `$1"${trust.hash}"`);
  try {
    if (stateOf(edited, trust) === "trusted") return edited;
  } catch {
    // The table is there in another spelling.
  }
  throw new RulescError("invalid-settings", "the hook's state is set there already; change it in Codex, with /hooks");
}

/** Takes out what `withTrust` added for the hooks of this file. */
export function withoutTrust(config: string, file: string): string {
  const start = JSON.stringify(`${file}:`).slice(0, -1);
  const isOfFile = (key: string): boolean => key.startsWith(start);
  const [block] = [...config.matchAll(OURS)].filter(([, key = ""]) => isOfFile(key)).slice(-1);
  if (!block) return config;
  const [before, after] = [config.slice(0, block.index), config.slice(block.index + block[0].length)];
  return withoutTrust(`${before}${/[^\n]$/.test(before) && /^[^\r\n]/.test(after) ? "\n" : ""}${after}`, file);
}
