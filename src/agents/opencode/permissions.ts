// opencode's `permission`: for each tool a decision, or patterns with decisions, of which the last match wins.
// Version 2 also has a list, `permissions`. In every pattern `*` spans words and slashes, and `?` is one character.
import type { Node } from "jsonc-parser";
import {
  ANY,
  everything,
  exactly,
  FOLDERS,
  type Meaning,
  NAME,
  noRuleBecause,
  ONE,
  type Permission,
  type Target,
  type Verdict,
} from "../../base/permissions.ts";
import { namesTool, OTHER_TOOL, type PermissionFile, type PermissionFormat, withStars } from "../permissions.ts";
import { setup } from "./setup.ts";

interface Entry {
  readonly tool: string;
  readonly pattern: string;
  readonly decision: Verdict;
  readonly file: PermissionFile;
  readonly offset: number;
}

const DECISIONS = new Map<unknown, Verdict>([
  ["allow", "allow"],
  ["ask", "prompt"],
  ["deny", "forbidden"],
]);

const KINDS = new Map<string, Target["kind"]>([
  ["bash", "command"],
  ["shell", "command"],
  ["read", "read"],
  ["edit", "write"],
  ["external_directory", "outside"],
  ["webfetch", "host"],
]);

function pathOf(glob: string): string {
  const path = glob.replace(/^\$HOME(?=\/|$)/, "~");
  const rest = path
    .replace(/\/\x01$/, FOLDERS)
    .replace(/(?<=\/)\x01(?=\/)/g, NAME + FOLDERS)
    .replace(/^\x01(?=\/)/, FOLDERS)
    .replace(/^\x01([^\x01]*)/, `${FOLDERS}/${NAME}$1`);
  return /^(?:[/\x04]|(?:~|\.\.?|[A-Za-z]:)(?:[/\x04]|$))/.test(rest) ? rest : `./${rest}`;
}

function meaningFor(kind: Target["kind"], pattern: string, decision: Verdict): Meaning {
  const glob = withStars(pattern).replaceAll("?", ONE);
  const isAll = glob === ANY;
  if (kind === "command") {
    const takesMore = pattern.endsWith(" *");
    return exactly({ kind, glob: takesMore ? glob.slice(0, -2) : glob, takesMore });
  }
  if (kind === "host") {
    if (isAll) return exactly(everything(kind));
    const [, host] = /^[^/]*:\/\/([^/:@\x01\x02]+)(?:[/:]|$)/.exec(glob) ?? [];
    const remark = "it is about addresses, and a rule holds for a whole host";
    return { within: [], around: [{ kind, glob: host ?? ANY }], remark, noRule: host ? undefined : remark };
  }
  const target: Target = isAll ? everything(kind) : { kind, glob: pathOf(glob) };
  // opencode compares some paths whole and some from the project, and only in the first does `*/a` match the project's `a`.
  const inner = glob.startsWith(`${ANY}/`) ? { kind, glob: `./${NAME}${target.glob}` } : target;
  const remark = inner === target ? undefined : "its first `*` may or may not stand for the project itself";
  const bounds = { within: [inner], around: [target], remark };
  if (decision !== "allow") return { ...bounds, except: kind === "outside" ? [{ kind, glob: `.${FOLDERS}` }] : [] };
  // Outside the project, a tool needs both its own allow and that of `external_directory`.
  const isOutside = kind === "outside" || !/^(?:\x04|\.[/\x04])/.test(target.glob);
  return { ...bounds, noRule: isOutside ? "outside the project, opencode needs two entries to agree" : undefined };
}

function meaningOf({ tool, pattern, decision }: Entry): Meaning {
  const kinds = [...new Set([...KINDS].flatMap(([name, kind]) => (namesTool(tool, name) ? kind : [])))];
  const meanings = kinds.map((kind) => meaningFor(kind, pattern, decision));
  if (KINDS.has(tool) || kinds.length === 0) return meanings[0] ?? OTHER_TOOL;
  if (tool !== "*") {
    const remark = "a wildcard in a tool's name is taken to name each tool that it can";
    const around = meanings.flatMap((each) => each.around);
    if (decision === "allow") return { within: [], around, noRule: "it has a wildcard in the tool's name" };
    return {
      within: [],
      around,
      remark,
      noRule: kinds.includes("outside")
        ? "it has a wildcard in the tool's name"
        : meanings.find(({ noRule }) => noRule)?.noRule,
    };
  }
  // A ban on every tool covers the paths outside the project already.
  const targets = meanings
    .flatMap(({ around }) => around)
    .filter(({ kind }) => kind !== "outside" || decision === "allow");
  if (pattern === "*") return exactly(...targets);
  return { within: [], around: targets, remark: "it is taken as a command, a path and a host at once" };
}

function entriesIn(file: PermissionFile, owner: Node | undefined): Entry[] {
  const entry = (tool: string, pattern: string, { value, offset }: Node): Entry => {
    const decision = DECISIONS.get(value) ?? file.refuse(offset, 'a decision is "allow", "ask" or "deny"');
    return { tool, pattern, decision, file, offset };
  };
  const switchedOff = file
    .membersOf(file.member(owner, "tools"), "`tools`")
    .filter(([, { value }]) => value === false)
    .map(([tool, node]) =>
      entry(/^(?:write|patch|multiedit)$/.test(tool) ? "edit" : tool, "*", { ...node, value: "deny" }),
    );
  const table = file.member(owner, "permission");
  const tools = table?.type === "string" ? [["*", table] as const] : file.membersOf(table, "`permission`");
  const listed = file.member(owner, "permissions");
  if (listed && listed.type !== "array") file.refuse(listed.offset, "`permissions` must be a list");
  return [
    ...switchedOff,
    ...tools.flatMap(([tool, node]) =>
      node.type === "object"
        ? file.membersOf(node, "a tool's patterns").map(([pattern, value]) => entry(tool, pattern, value))
        : entry(tool, "*", node),
    ),
    ...(listed?.children ?? []).map((item) => {
      const field = (key: string): Node => {
        const node = file.member(item, key);
        return node?.type === "string" ? node : file.refuse(item.offset, `this entry needs a string as \`${key}\``);
      };
      return entry(field("action").value, field("resource").value, field("effect"));
    }),
  ];
}

/** A later file's entry takes the place of an earlier file's with the same tool and pattern, and so its rank. */
function ranksOf(entries: readonly Entry[]): number[] {
  const earlier = new Map<string, { file: PermissionFile; rank: number }>();
  return entries.map(({ tool, pattern, file }, at) => {
    const key = JSON.stringify([tool, pattern]);
    const replaced = earlier.get(key);
    const rank = replaced && replaced.file !== file ? replaced.rank + 1 / entries.length : at;
    earlier.set(key, { file, rank });
    return rank;
  });
}

function permissionOf(entry: Entry, rank: number, meaning: Meaning): Permission {
  const { tool, pattern, decision, file, offset } = entry;
  return { text: `${tool}: ${pattern}`, file: file.name, line: file.lineAt(offset), decision, rank, ...meaning };
}

/** `build` is the agent that runs unless another is chosen, and its entries outrank the common ones. `mode` is the older name of `agent`. */
function agentsPermissionsIn(file: PermissionFile): Permission[] {
  const agents = ["agent", "mode"].flatMap((key) => file.membersOf(file.member(file.root, key), `\`${key}\``));
  return agents.flatMap(([name, agent]) =>
    entriesIn(file, agent).map((entry) => {
      if (name !== "build" || entry.decision === "allow")
        return permissionOf(entry, 0, noRuleBecause("it holds only for one of opencode's agents"));
      const remark = "it holds for all of opencode's agents";
      return permissionOf(entry, Infinity, { ...meaningOf(entry), within: [], remark });
    }),
  );
}

export const permissions: PermissionFormat = {
  files: (machine) =>
    [setup.folder(machine), machine.project, `${machine.project}/.opencode`].flatMap((folder) => [
      `${folder}/opencode.json`,
      `${folder}/opencode.jsonc`,
    ]),
  recognizes: (file) =>
    /\/opencode\.jsonc?$/.test(file.path) ||
    file.member(file.root, "permission") !== undefined ||
    file.member(file.root, "permissions")?.type === "array",
  read(files) {
    const entries = files.flatMap((file) => entriesIn(file, file.root));
    const ranks = ranksOf(entries);
    return [
      ...entries.map((entry, at) => permissionOf(entry, ranks[at] ?? at, meaningOf(entry))),
      ...files.flatMap(agentsPermissionsIn),
    ];
  },
};
