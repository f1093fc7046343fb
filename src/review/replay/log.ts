// The lines of a file to replay that is no transcript: entries of `rulesc hook --log`, or one script a line.
import { RulescError } from "../../base/errors.ts";
import type { FileUse } from "../../judge/files.ts";
import type { PastCall } from "./past-call.ts";

/** What is wrong with a line, and what it should have been. */
export interface Fault {
  fault: string;
}

const ENTRY = '{"script":"git status","cwd":"/repo"}';

export const NOT_TEXT: Fault = { fault: "a line should be UTF-8 text of at most 8 MiB that ends in LF or CRLF" };
export const NOT_JSON: Fault = { fault: "it is not whole JSON; each record should be one JSON object on one line" };
const NO_ENTRY: Fault = { fault: `${NOT_JSON.fault}, such as ${ENTRY}` };
export const NO_CALL: Fault = {
  fault: `it holds no call; an entry should look like ${ENTRY}, or have a list of \`hosts\` or \`files\``,
};
const CUT: Fault = { fault: "the hook cut this entry short; `rulesc hook --log FILE` keeps long calls whole" };

function readLogLine(line: string): PastCall | Fault {
  const whole = readEntry(line);
  // Release 1 appended an entry to whatever a failed write had left of the one before.
  const lastStart = whole === NO_ENTRY ? line.lastIndexOf('{"time":"') : 0;
  return lastStart > 0 ? readEntry(line.slice(lastStart)) : whole;
}

const isFileUse = ({ access, path, glob = "" }: FileUse): boolean =>
  ["read", "write", "delete"].includes(access) && typeof path === "string" && typeof glob === "string";

function readEntry(line: string): PastCall | Fault {
  try {
    const { script, hosts = [], files, shell = "bash", cwd, project, cut } = JSON.parse(line);
    if (cut) return CUT;
    if (shell !== "bash" && shell !== "powershell") return { fault: "its `shell` should be `bash` or `powershell`" };
    const isValid =
      Array.isArray(hosts) &&
      hosts.every((host) => typeof host === "string") &&
      (files === undefined || files.every(isFileUse));
    if (!isValid || (script === undefined ? hosts.length === 0 && !files?.length : typeof script !== "string"))
      return NO_CALL;
    const isProject = typeof project === "string" && /^(?:[A-Za-z]:)?[\\/]/.test(project);
    return { script, hosts, files, shell, ...(typeof cwd === "string" && { cwd }), ...(isProject && { project }) };
  } catch (error) {
    return error instanceof SyntaxError ? NO_ENTRY : NO_CALL;
  }
}

export function refuseDocument(file: string): never {
  const message = "this is an array or indented JSON, and no transcript; a log has one entry a line, as `jq -c` writes";
  throw new RulescError("invalid-log", `${file}:1: ${message}`);
}

/** Reads a file's lines in order, each trimmed and not empty. A comment gives `undefined`. */
export function logReader(file: string): (text: string, line: number) => PastCall | Fault | undefined {
  // In a hook's log, a line that is not JSON is a damaged one, not a script.
  let isLog = /\.(?:jsonl?|ndjson)$/.test(file);
  return (text, line) => {
    if (text.startsWith("#")) return undefined;
    if (line === 1 && /^(?:[[{]$|\[[{"])/.test(text)) refuseDocument(file);
    if (/[\0\r]/.test(text)) return NOT_TEXT;
    if (!isLog && !/^\{\s*"\w+"\s*:|^\{"|^\{\}$/.test(text)) return { script: text };
    const call = readLogLine(text);
    isLog ||= line === 1 && !("fault" in call);
    return call;
  };
}
