// Finds and reads the agents' own permissions, and hands them to the translation.
import { existsSync } from "node:fs";
import { resolve, sep } from "node:path";
import { AGENTS } from "../agents/agents.ts";
import { permissions as claude } from "../agents/claude/permissions.ts";
import { permissions as cursor } from "../agents/cursor/permissions.ts";
import { permissions as gemini } from "../agents/gemini/permissions.ts";
import { permissions as opencode } from "../agents/opencode/permissions.ts";
import { PermissionFile, type PermissionFormat } from "../agents/permissions.ts";
import type { Machine } from "../agents/setup.ts";
import type { Source } from "../base/diagnostics.ts";
import { RulescError } from "../base/errors.ts";
import { quote } from "../compiler/amendment.ts";
import { compile } from "../compiler/compile.ts";
import { asPatternWord } from "../pattern/command.ts";
import { asPathPattern } from "../pattern/path.ts";
import type { Language } from "../review/import/patterns.ts";
import { type ImportedFile, rulescText } from "../review/import/report.ts";
import { translate } from "../review/import/translate.ts";
import { shortPath } from "./machine.ts";

/** In the order in which a file is tried: Cursor's has the shape of Claude Code's. */
const FORMATS: Record<string, PermissionFormat> = { gemini, opencode, cursor, claude };

const LANGUAGE: Language = {
  quote,
  asPatternWord,
  asPathPattern,
  faultOf: (text) =>
    compile([{ name: "imported.rulesc", text }]).diagnostics.find(({ severity }) => severity === "error")?.message,
};

export interface Imported {
  /** A `.rulesc` file that compiles. */
  readonly text: string;
  readonly files: readonly ImportedFile[];
}

export function findPermissionFiles(machine: Machine): string[] {
  const paths = Object.values(FORMATS).flatMap((format) => format.files(machine).map((path) => resolve(path)));
  return [...new Set(paths)].filter((path) => existsSync(path));
}

function agentOf(file: PermissionFile): string | undefined {
  const agent = Object.keys(FORMATS).find((name) => FORMATS[name]?.recognizes(file));
  // Only one reader gets the file, and the other's restrictions would be lost.
  if (agent === "gemini" && ["deny", "ask"].some((key) => file.hasListAt("permissions", key)))
    file.refuse(0, "it has the lists of both Gemini CLI and Claude Code; put them in two files");
  return agent;
}

/** A file with no entries is passed over. */
export function importPermissions(sources: readonly Source[], machine: Machine): Imported {
  const opened = sources.map(
    ({ name, text }) =>
      new PermissionFile({ name: shortPath(name, machine.home), text }, resolve(name).replaceAll(sep, "/")),
  );
  const agents = opened.map(agentOf);
  const files = [...AGENTS].flatMap(([agent, { title }]) => {
    const own = opened.filter((_, at) => agents[at] === agent);
    const all = translate(FORMATS[agent]?.read(own, machine) ?? [], LANGUAGE);
    return own
      .map(({ name }) => ({ name, agent: title, accounts: all.filter(({ entry }) => entry.file === name) }))
      .filter(({ accounts }) => accounts.length > 0);
  });
  const text = rulescText(files, LANGUAGE);
  const fault = LANGUAGE.faultOf(text);
  if (fault) throw new RulescError("invalid-rules", `the imported rules do not compile: ${fault}`);
  return { text, files };
}
