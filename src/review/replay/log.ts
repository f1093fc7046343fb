// The lines of a file to replay: entries of `rulesc hook --log`, or one script a line.
import { RulescError } from "../../base/errors.ts";
import type { FileUse } from "../../judge/files.ts";
import type { JudgeOptions } from "../../judge/types.ts";

export interface LoggedCall extends JudgeOptions {
  script?: string | undefined;
  hosts?: readonly string[] | undefined;
  files?: readonly FileUse[] | undefined;
}

/** A line of `rulesc hook --log`; `undefined` if it holds no call. */
function readLogLine(line: string): LoggedCall | undefined {
  const whole = readEntry(line);
  if (whole) return whole;
  // Release 1 appended an entry to whatever a failed write had left of the one before.
  const lastStart = line.lastIndexOf('{"time":"');
  return lastStart > 0 ? readEntry(line.slice(lastStart)) : undefined;
}

const isFileUse = ({ access, path, glob = "" }: FileUse): boolean =>
  ["read", "write", "delete"].includes(access) && typeof path === "string" && typeof glob === "string";

function readEntry(line: string): LoggedCall | undefined {
  try {
    const { script, hosts = [], files, shell = "bash", cwd, project, cut } = JSON.parse(line);
    const isValid =
      Array.isArray(hosts) &&
      hosts.every((host) => typeof host === "string") &&
      (files === undefined || files.every(isFileUse)) &&
      !cut &&
      (shell === "bash" || shell === "powershell");
    if (!isValid || (script === undefined ? hosts.length === 0 && !files?.length : typeof script !== "string"))
      return undefined;
    const isProject = typeof project === "string" && /^(?:[A-Za-z]:)?[\\/]/.test(project);
    return { script, hosts, files, shell, ...(typeof cwd === "string" && { cwd }), ...(isProject && { project }) };
  } catch {
    return undefined;
  }
}

/** Reads a file's lines in order. A line that was not text is handed in as `undefined`. */
export function logReader(file: string): (raw: string | undefined, line: number) => LoggedCall | "blank" | "bad" {
  // In a hook's log, a line that is not JSON is a damaged one, not a script.
  let isLog = /\.(?:jsonl|ndjson)$/.test(file);
  return (raw, line) => {
    const text = raw?.trim();
    if (text === undefined) return "bad";
    if (text === "" || text.startsWith("#")) return "blank";
    if (line === 1 && /^(?:[[{]$|\[[{"])/.test(text)) {
      const message = "this is an array or indented JSON; a log has one entry a line, as `jq -c` writes";
      throw new RulescError("invalid-log", `${file}:1: ${message}`);
    }
    const isJson = isLog || /^\{\s*"\w+"\s*:|^\{"|^\{\}$/.test(text);
    const call = /[\0\r]/.test(text) ? undefined : isJson ? readLogLine(text) : { script: text };
    isLog ||= isJson && call !== undefined && line === 1;
    return call ?? "bad";
  };
}
