// Claude Code's `permissions`: `Bash(git log *)`, `Read(./.env)`, `WebFetch(domain:example.org)`.
import {
  everything,
  exactly,
  FOLDERS,
  type Meaning,
  noRuleBecause,
  type Target,
  type Verdict,
} from "../../base/permissions.ts";
import { namesTool, OTHER_TOOL, type PermissionFormat, pathGlobOf, readLists, withStars } from "../permissions.ts";
import { setup } from "./setup.ts";

/** It asks before a write to these, whatever an entry allows. */
const PROTECTED = [".git", ".claude", ".vscode", ".idea"].map(
  (name): Target => ({ kind: "write", glob: `${FOLDERS}/${name}${FOLDERS}` }),
);

const KINDS: readonly [tool: string, kind: Target["kind"]][] = [
  ["Bash", "command"],
  ["Read", "read"],
  ["Edit", "write"],
  ["WebFetch", "host"],
];

const SANDBOX_LISTS = [
  ["sandbox", "filesystem", "denyRead"],
  ["sandbox", "filesystem", "denyWrite"],
  ["sandbox", "network", "allowedDomains"],
  ["sandbox", "network", "deniedDomains"],
];
const OF_SANDBOX = noRuleBecause("it is a setting of Claude Code's sandbox, and holds only there");

/** A final ` *` also matches nothing at all, but only as the sole wildcard. */
function commandMeaning(specifier = "*"): Meaning {
  if (/^(?:run_in_background|dangerouslyDisableSandbox|timeout|description):(?!\*$)/.test(specifier))
    return noRuleBecause("it is about a parameter of the tool");
  const [, prefix] = /^([^*]+)[ :]\*$/s.exec(specifier) ?? [];
  if (prefix !== undefined) return exactly({ kind: "command", glob: prefix, takesMore: true });
  const command = (text: string, takesMore = false): Target => ({ kind: "command", glob: withStars(text), takesMore });
  const around = [command(specifier.replace(/:\*$/, ""), specifier.endsWith(":*"))];
  if (specifier.endsWith(":*") || specifier.includes("\\*"))
    return { within: [], around, remark: "a `*` in it may be no wildcard" };
  return exactly(...around);
}

/** The patterns are those of `.gitignore`, so one that names a folder covers what it holds. `base` is where `/` leads. */
function pathMeaning(kind: "read" | "write", specifier: string, decision: Verdict, base: string): Meaning {
  if (specifier[0] === "!")
    return noRuleBecause("a negation is not kept, so the entries before it also hold for what it names");
  const [start = ""] = /^(?:\/\/|~\/|\/|\.\/)/.exec(specifier) ?? [];
  const path = specifier.slice(start.length).replace(/\/$/, "/**");
  const glob = pathGlobOf(`/${path}`);
  const anchor = { "//": "", "~/": "~", "/": base }[start] ?? ".";
  const isRelative = start === "" || start === "./";
  const isAnyDepth = isRelative && /^(?:[^/]+(?:\/\*\*)?$|\*\*\/)/.test(path) && /[^*/]/.test(path);
  const isBareName = start === "" && !path.includes("/") && path !== "**";
  const within: Target[] = [{ kind, glob: anchor + (isBareName ? FOLDERS : "") + glob }];
  // Anchored in the project, a restriction on reading would refuse every search of the whole project.
  const whole = (isAnyDepth ? FOLDERS : anchor) + glob + (glob.endsWith(FOLDERS) ? "" : FOLDERS);
  const kinds: Target["kind"][] = kind === "read" && decision === "forbidden" ? ["read", "write"] : [kind];
  const around = kinds.map((each) => ({ kind: each, glob: whole }));
  if (decision !== "allow")
    return { within, around, remark: isAnyDepth ? "it also holds outside the project" : undefined };
  if (path.split("/").includes("..")) return noRuleBecause("a pattern with `..` may match nothing in Claude Code");
  const remark = glob.endsWith(FOLDERS) ? undefined : "it does not cover what a folder of that name holds";
  return { within, around, remark, except: kind === "write" ? PROTECTED : [] };
}

function toolMeaning(kind: "read" | "write", decision: Verdict): Meaning {
  if (decision !== "allow") return { ...exactly(everything(kind)), remark: "it also holds for shell commands" };
  return { ...pathMeaning(kind, "**", decision, "."), remark: "it holds only in the project" };
}

function meaningOf(tool: string, specifier: string | undefined, decision: Verdict, base: string): Meaning {
  const isAllow = decision === "allow";
  switch (tool) {
    case "Bash":
      return commandMeaning(specifier);
    case "PowerShell":
      if (isAllow || (specifier ?? "*") === "*") return noRuleBecause("a rule would hold in every shell");
      return { ...commandMeaning(specifier), within: [], remark: "it holds in every shell" };
    case "Read":
    case "Edit": {
      const kind = tool === "Read" ? "read" : "write";
      return specifier === undefined ? toolMeaning(kind, decision) : pathMeaning(kind, specifier, decision, base);
    }
    case "Write":
    case "MultiEdit":
    case "NotebookEdit":
      if (specifier === undefined)
        return noRuleBecause("it is about one of the tools that write, and a rule holds for all");
      if (isAllow) return noRuleBecause("Claude Code matches a path only in `Read` and `Edit` entries");
      return {
        within: [],
        around: pathMeaning("write", specifier, decision, base).around,
        remark: "it is taken as `Edit`, though Claude Code never matches it",
      };
    case "WebFetch": {
      const host = specifier === undefined ? "*" : /^domain:(.+)$/s.exec(specifier)?.[1];
      if (host === undefined) return noRuleBecause("it does not have the form `WebFetch(domain:HOST)`");
      return exactly({ kind: "host", glob: withStars(host) });
    }
    default: {
      const named = KINDS.filter(([name]) => namesTool(tool, name)).map(([, kind]) => everything(kind));
      if (isAllow || named.length === 0) return OTHER_TOOL;
      if (specifier === undefined) return exactly(...named);
      return { within: [], around: named, noRule: "it has both a wildcard in the tool's name and a specifier" };
    }
  }
}

export const permissions: PermissionFormat = {
  files: (machine) => [
    `${setup.folder(machine)}/settings.json`,
    `${machine.project}/.claude/settings.json`,
    `${machine.project}/.claude/settings.local.json`,
  ],
  recognizes: (file) =>
    file.member(file.root, "permissions") !== undefined || SANDBOX_LISTS.some((keys) => file.hasListAt(...keys)),
  read(files, machine) {
    const [folder, home] = [setup.folder(machine), machine.home].map((path) => path.replaceAll("\\", "/"));
    const usersBase = folder?.startsWith(`${home}/`) ? `~${folder.slice(home?.length)}` : `${folder}`;
    return files.flatMap((file) => {
      const base = file.path === `${folder}/settings.json` ? usersBase : ".";
      return [
        ...readLists(file, (tool, specifier, decision) => meaningOf(tool, specifier, decision, base)),
        ...SANDBOX_LISTS.flatMap((keys) => file.restrictionAt(keys, OF_SANDBOX)),
      ];
    });
  },
};
