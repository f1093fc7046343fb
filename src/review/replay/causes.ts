// Why a policy has no opinion on a call, in words that are the same for all calls of a kind.
import { masked } from "../../base/credentials.ts";
import { limitMetBy, Work } from "../../base/limits.ts";
import { quoted } from "../../base/show.ts";
import type { CallRuling } from "../../judge/call.ts";
import type { Gap } from "../../judge/gaps.ts";
import type { GapCode } from "../../judge/types.ts";
import type { PastCall } from "./past-call.ts";

export interface Cause {
  /** `file-tool` is for an agent's own tool, which the hook never allows. */
  code: GapCode | "file-tool";
  /** One line, safe to print. */
  cause: string;
}

const MOST_GAPS = 20;
const OTHER_HOST = "it contacts a host that no rule allows";

/** The program, with the subcommands that the catalog knows. */
function nameIn({ command }: Gap): string {
  const program = command?.words[0]?.value;
  if (program === undefined) return "a command that is not known";
  const name = [masked(program.slice(0, 200))];
  limitMetBy(() => {
    const syntax = command?.program?.invocation(new Work()).syntaxes.findLast(({ isUnlisted }) => !isUnlisted);
    name.push(...(syntax?.path.slice(1) ?? []));
  });
  return quoted(name.join(" "));
}

function sentenceOf(gap: Gap): string {
  switch (gap.code) {
    case "no-rule":
      return `no allow rule covers ${nameIn(gap)}`;
    case "builtin":
      return `${nameIn(gap)} can set variables or run text`;
    case "argument":
      return `an argument of ${nameIn(gap)} is not known to be harmless`;
    case "path":
      return `it ${"redirection" in gap ? gap.redirection.access : gap.effect.kind}s a path that no rule allows`;
    case "host":
      return OTHER_HOST;
    case "variable":
      return "it reads or sets a variable that no rule allows";
    case "folder":
      return "it runs outside the project";
    case "open":
      return "a restriction may hold for a path or a host that is not known";
    case "wrapper":
      return `what ${nameIn(gap)} starts cannot be proved`;
    case "syntax":
      return "it uses shell syntax that cannot be proved harmless";
    case "no-command":
      return "it holds no command";
  }
}

/** Each cause once. */
export function causesOf({ hosts = [], files }: PastCall, { rulings, assessment }: CallRuling): Cause[] {
  const gaps = assessment?.gaps.slice(0, MOST_GAPS) ?? [];
  const causes = new Map<string, Cause["code"]>(gaps.map((gap) => [sentenceOf(gap), gap.code]));
  if (rulings.slice(0, hosts.length).some(({ decision }) => decision === undefined)) causes.set(OTHER_HOST, "host");
  if (files) causes.set("it is a file tool, which the hook can stop but never allows", "file-tool");
  return [...causes].map(([cause, code]) => ({ code, cause }));
}
