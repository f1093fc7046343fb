// The `permissions` of Cursor's command line: `Shell(git)`, `Shell(curl:*)`, `Write(src/**)`, `WebFetch(*.example.org)`.
// This rests on its documentation alone, so where that is silent the bounds hold for each reading.
import {
  ANY,
  exactly,
  FOLDERS,
  type Meaning,
  noRuleBecause,
  ONE,
  type Target,
  type Verdict,
} from "../../base/permissions.ts";
import { OTHER_TOOL, type PermissionFormat, pathGlobOf, readLists, withStars } from "../permissions.ts";
import { setup } from "./setup.ts";

function commandMeaning(specifier: string): Meaning {
  const glob = withStars(specifier).replaceAll("?", ONE);
  const [, program, args] = /^([^\s:]+)(?::(.*))?$/s.exec(glob) ?? [];
  if (program !== undefined && (args ?? ANY) === ANY)
    return exactly({ kind: "command", glob: program, takesMore: true });
  const whole: Target = { kind: "command", glob: program === undefined ? glob : `${program} ${args}` };
  if (glob.endsWith(ANY)) return exactly(whole);
  const remark = "Cursor does not document whether further arguments may follow";
  return { within: [whole], around: [{ ...whole, takesMore: true }], remark };
}

function pathMeaning(kind: "read" | "write", specifier: string, decision: Verdict): Meaning {
  const [start = ""] = /^(?:[~.]?(?=\/))/.exec(specifier) ?? [];
  if (/^~?\//.test(specifier)) return exactly({ kind, glob: start + pathGlobOf(specifier.slice(start.length)) });
  const path = specifier.replace(/^\.\//, "");
  const glob = pathGlobOf(`/${path}`);
  const within: Target[] = [{ kind, glob: `.${glob}` }];
  if (decision === "allow" || !/^(?:[^/]+$|\*\*\/)/.test(path) || !/[^*/]/.test(path)) return exactly(...within);
  return { within, around: [{ kind, glob: FOLDERS + glob }], remark: "it holds in every folder" };
}

function meaningOf(tool: string, specifier: string | undefined, decision: Verdict): Meaning {
  if (!["Shell", "Read", "Write", "WebFetch"].includes(tool)) return OTHER_TOOL;
  if (!specifier) return noRuleBecause("it names nothing");
  if (tool === "Shell") return commandMeaning(specifier);
  if (tool === "WebFetch") return exactly({ kind: "host", glob: withStars(specifier) });
  return pathMeaning(tool === "Read" ? "read" : "write", specifier, decision);
}

export const permissions: PermissionFormat = {
  files: (machine) => [
    `${machine.env.CURSOR_CONFIG_DIR || setup.folder(machine)}/cli-config.json`,
    ...(machine.env.XDG_CONFIG_HOME ? [`${machine.env.XDG_CONFIG_HOME}/cursor/cli-config.json`] : []),
    `${machine.project}/.cursor/cli.json`,
  ],
  recognizes: ({ path, text, root }) =>
    root !== undefined &&
    (/\/cli(?:-config)?\.json$/.test(path) || (text.includes('"Shell(') && !text.includes('"Bash('))),
  read: (files) => files.flatMap((file) => readLists(file, meaningOf)),
};
