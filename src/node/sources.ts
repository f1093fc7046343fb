// Finds and reads source files. A fault becomes a diagnostic and the rest is still read.
import { isUtf8 } from "node:buffer";
import { type Dirent, readdirSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import type { Diagnostic } from "../base/diagnostics.ts";
import { type Input, MAX_SOURCE_BYTES } from "../compiler/source-file.ts";
import { isRuleFileName, isRulescName, kindOfName, SETTINGS_FILE, type SourceKind } from "../compiler/source-names.ts";
import { isTable } from "../runtime/table/container.ts";
import { compareStrings } from "../starlark/compare.ts";
import { causeOf, readBytes } from "./files.ts";

export interface FoundSources extends Record<SourceKind, Input[]> {
  diagnostics: Diagnostic[];
}

export function noSources(): FoundSources {
  return { rules: [], programs: [], settings: [], requirements: [], diagnostics: [] };
}

export function unreadable(file: string, error: unknown): Diagnostic {
  return { severity: "error", code: "unreadable", message: `cannot read this: ${causeOf(error)}`, file };
}

export function decodeSource(file: string, bytes: Buffer, diagnostics: Diagnostic[]): Input[] {
  if (isTable(bytes)) {
    diagnostics.push({
      severity: "error",
      code: "not-a-source",
      message: "this is a compiled table, not a source file",
      file,
    });
    return [];
  }
  const text = bytes.toString();
  if (isUtf8(bytes)) return [{ name: file, text }];
  const line = text.slice(0, text.indexOf("\ufffd")).split("\n").length;
  const help = "save it as UTF-8; Windows PowerShell's `>` and some editors write UTF-16 or a local code page";
  diagnostics.push({ severity: "error", code: "encoding", message: "this file is not UTF-8", help, file, line });
  return [];
}

/** A list of one, or of none after a fault. */
export function readSource(path: string, diagnostics: Diagnostic[]): Input[] {
  try {
    return decodeSource(path, readBytes(path, MAX_SOURCE_BYTES), diagnostics);
  } catch (error) {
    diagnostics.push(unreadable(path, error));
    return [];
  }
}

/** In Codex's order: by the UTF-8 bytes of the names. */
export function listFolder(folder: string): Dirent[] {
  return readdirSync(folder, { withFileTypes: true }).sort((left, right) => compareStrings(left.name, right.name));
}

export function symbolicLink(file: string, severity: Diagnostic["severity"]): Diagnostic {
  const help = "copy the file here, or link the whole folder instead";
  return {
    severity,
    code: "symbolic-link",
    message: "Codex would drop this file, because it is a symbolic link",
    help,
    file,
  };
}

/** Takes a folder's entry that is not a rule file: reads it if it is the settings, and warns if it was meant to count. */
export function addOtherEntry(found: FoundSources, folder: string, name: string): void {
  const file = join(folder, name);
  const warn = (code: string, message: string, help: string): number =>
    found.diagnostics.push({ severity: "warning", code, message, help, file });
  if (kindOfName(name) === "settings") {
    found.settings.push(...readSource(file, found.diagnostics));
    if (name !== SETTINGS_FILE)
      warn("file-name", `this is read as ${SETTINGS_FILE}`, "rename it: older releases pass over any other spelling");
  } else if (kindOfName(name) === "programs") {
    const help = "name the file itself, to compile it to a table of its own";
    warn("passed-over", "a program policy in a folder is passed over", help);
  } else if (/\.(?:rules?|rulec|rulesc?\.txt|codexpolicy)$|^\.rulesc$/i.test(name)) {
    warn(
      "passed-over",
      "this file is passed over, by Codex too",
      "a rule file is named NAME.rules or NAME.rulesc, in lower case",
    );
  } else if (/^\.?rules?c?\.(?:to?ml|ya?ml|json)(?:\.txt)? *$/i.test(name)) {
    warn("passed-over", "this file is passed over", `the settings are read from ${SETTINGS_FILE}`);
  }
}

function addFolder(found: FoundSources, folder: string, strict: boolean): void {
  const { diagnostics } = found;
  let ruleFiles = 0;
  for (const entry of listFolder(folder)) {
    const file = join(folder, entry.name);
    // An editor's lock file, such as `.#a.rules`, is a link to nowhere.
    if (!(entry.isFile() || entry.isSymbolicLink()) || (entry.isSymbolicLink() && entry.name.startsWith(".#")))
      continue;
    if (isRuleFileName(entry.name)) {
      ruleFiles++;
      if (entry.isSymbolicLink() && !isRulescName(entry.name))
        diagnostics.push(symbolicLink(file, strict ? "error" : "warning"));
      found.rules.push(...readSource(file, diagnostics));
    } else addOtherEntry(found, folder, entry.name);
  }
  if (ruleFiles === 0)
    diagnostics.push({
      severity: "error",
      code: "no-sources",
      message: "this folder holds no .rules or .rulesc file",
      file: folder,
    });
}

export function addFile(found: FoundSources, path: string, inputs: Input[]): void {
  const kind = kindOfName(path.slice(-SETTINGS_FILE.length));
  found[kind ?? "rules"].push(...inputs.map((input) => (kind ? input : { ...input, mayBeOtherKind: true })));
}

/** What has been added since the last call is one layer. */
export function endLayer({ rules }: FoundSources): void {
  for (let at = rules.length - 1; at >= 0 && rules[at]?.layer === undefined; at--)
    (rules[at] as Input).layer = rules.length;
}

export function addSource(found: FoundSources, path: string, strict: boolean): void {
  try {
    if (statSync(path).isDirectory()) addFolder(found, path, strict);
    else addFile(found, path, readSource(path, found.diagnostics));
  } catch (error) {
    found.diagnostics.push(unreadable(path, error));
  }
  endLayer(found);
}

/** A `rulesc.toml` belongs to the rule files beside it. */
export function groupByFolder({ rules, settings }: FoundSources): void {
  const groups = new Map<string, number>();
  let [count, last] = [0, ""];
  for (const input of rules) {
    const folder = resolve(dirname(input.name));
    if (folder !== last) groups.set((last = folder), ++count);
    input.group = count;
  }
  for (const input of settings) input.group = groups.get(resolve(dirname(input.name))) ?? ++count;
  settings.sort((left, right) => (left.group ?? 0) - (right.group ?? 0));
}

export function inputsOf({ rules, programs, settings, requirements }: FoundSources): Input[] {
  return [...rules, ...programs, ...settings, ...requirements];
}

/** Names each file from the deepest folder that holds them all, so that a table does not depend on where they lie. */
export function storeRelativeNames(inputs: Input[]): void {
  let base = dirname(resolve(inputs[0]?.name ?? "."));
  for (const { name } of inputs) while (relative(base, name).startsWith(`..${sep}`)) base = dirname(base);
  for (const input of inputs) input.storedName = relative(base, input.name).replaceAll(sep, "/");
}
