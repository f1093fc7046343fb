// The patterns for hosts and for variables.
import { printableJson } from "../base/printable.ts";
import { quoted } from "../base/show.ts";
import { trimEnd } from "../runtime/text.ts";
import { ANY_TEXT, Glob } from "./glob.ts";
import { checkText, refuse, refuseAny } from "./scanner.ts";

/** As a URL parser reads it, so that one host has one name: `0x7f.1` is `127.0.0.1`. `undefined` if it is no host. */
export function canonicalHost(text: string): string | undefined {
  const url = `http://${text.includes(":") && text[0] !== "[" ? `[${text}]` : text}`;
  return URL.canParse(url) ? trimEnd(new URL(url).hostname, /\./) : undefined;
}

/** Throws `PatternError`. */
export function parseHostPattern(text: string): Glob {
  checkText(text);
  if (text === "*") return new Glob([ANY_TEXT]);
  const [, bare] = /^(?:\w+:\/\/|WebFetch\(domain:|domain:)([^/:)]+)/.exec(text) ?? [];
  if (bare) refuse(0, `${quoted(text)} is more than a host`, `write ${printableJson(bare)}`);
  refuseAny(text, /(?<=[\d:])\/\d+$/, "makes a range of addresses", "a host pattern has no ranges: list the addresses");
  const start = text.startsWith("*.") ? 2 : 0;
  const forms = "a host pattern is a name, `*.name` for all that is below it, or `*`; for several, give a list";
  refuseAny(text, /(?<!^)\*|^\*(?!\.)|[{}|^$\\(),\s]|^\./, "has no meaning here", forms);
  refuseAny(text, /[/?#@]|(?<=^[^:]*|\]):\d*$/, "is no part of a host", "a rule holds for every port, path and user");
  const host = canonicalHost(text.slice(start)) || refuse(start, `${quoted(text)} is not a host`, forms);
  return new Glob(start > 0 ? [ANY_TEXT, `.${host}`] : [host]);
}

/** Throws `PatternError`. */
export function parseNamePattern(text: string): Glob {
  checkText(text);
  refuseAny(text, /^\$/, "is no part of a name", "give the name alone, as in `GITHUB_TOKEN`");
  refuseAny(text, /=/, "is no part of a name", "a rule holds for every value");
  refuseAny(text, /[^\w*]/u, "is no part of a name", "the only wildcard is `*`; for several names, give a list");
  return new Glob(text.split(/(\*+)/).map((part, at) => (at % 2 === 0 ? part : ANY_TEXT)));
}
