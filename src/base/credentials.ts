// Text that looks like a secret. Every pattern is bounded or anchored at a fixed start, so a search takes linear time.
const NAME = "(?:password|passwd|secret|token|api[-_]?key|access[-_]?key|secret[-_]?key)";
/** Not a variable, a placeholder or a path. */
const VALUE = "(?![$<{%*/.~(-]|your|example|dummy|changeme|placeholder|redacted|x{3}|true\\b|false\\b)[^\\s\"'&;,]{6}";

const KNOWN_FORM =
  /\b(?:gh[pousr]_[A-Za-z\d]{20}|github_pat_\w{20}|glpat-[\w-]{16}|sk-(?=[\w-]{0,40}\d)[\w-]{20}|[sr]k_live_\w{12}|xox[abprs]-[\w-]{10}|(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{30}|npm_[A-Za-z\d]{30}|hf_[A-Za-z\d]{30}|eyJ[\w-]{10,200}\.eyJ)|-----BEGIN [A-Z ]{0,20}PRIVATE KEY/;
/** What stands before a secret, less any quote that opens it. */
const LABEL = [
  `${NAME}(?:=|["']: ?|: )`,
  `--[\\w-]{0,20}${NAME} `,
  "(?:bearer|authorization: ?(?:basic|token)) (?=[\\w.~+/-]{0,60}[\\d=])",
  `\\bcurl\\b.{0,200} (?:-u|--user) ["']?[^\\s:]{1,80}:`,
  "\\b(?:mysql|mysqldump|sshpass)\\b.{0,200} -p",
].join("|");
const USER_IN_URL = "://[^\\s/:@]{0,80}:(?![$<{%*])";
const LABELLED = /* @__PURE__ */ new RegExp(`(?:${LABEL})["']?${VALUE}|${USER_IN_URL}[^\\s/@]{3,200}@`, "i");

export function holdsCredential(text: string): boolean {
  return KNOWN_FORM.test(text) || LABELLED.test(text);
}

/** Prose names secrets without holding them, so only the issuers' own forms count. */
export function proseHoldsCredential(text: string): boolean {
  return KNOWN_FORM.test(text);
}

/** In quotes or bare; not a variable or an option. */
const ANY_VALUE = `(?:(\\\\?["'])(?![$\\s])(?:(?!\\2).)+|(?![$<{(~\\\\-])[^\\s"'\`&;|)]+)`;
const after = (label: string) => (): RegExp => new RegExp(`(${label})${ANY_VALUE}`, "gi");

/**
 * A log takes more for a secret than `lint` does, since there a mistake costs nothing. To compile a pattern would slow a hook
 * call, so each has hints, in lower case, of which it needs one. Its two groups are what stays before the secret.
 */
const MASKS: readonly [hints: string[], pattern: () => RegExp][] = [
  [["-----begin "], () => /(-----BEGIN [A-Z ]{0,20})()PRIVATE KEY-*(?:[^"'-]|-(?!----END))*/g],
  [
    "ghp_ gho_ ghu_ ghs_ ghr_ github_ glpat sk- _live_ xox akia asia aiza npm_ hf_ eyj".split(" "),
    () => new RegExp(`()()(?:${KNOWN_FORM.source})[\\w.-]*`, "g"),
  ],
  [["@"], () => new RegExp(`(${USER_IN_URL}|https?://(?=[\\w-]{16,200}@))()[^\\s/]{1,200}(?=@)`, "g")],
  [
    ["pass", "pwd", "secret", "token", "key", "cookie"],
    after(`(?:${NAME}\\w{0,30}|_(?:pass|pwd|key)|\\bcookie)\\\\?["']? {0,3}[:=] {0,3}`),
  ],
  [["password ", "passwd ", "secret ", "token ", "key "], after(`(?:--[\\w-]{0,20}|aws_\\w{0,20})${NAME} {1,9}`)],
  [["bearer ", "authorization:"], after("\\bauthorization: {0,3}(?:(?:basic|token|bearer) )?|\\bbearer ")],
  [["curl"], after(`\\bcurl\\b.{0,200}? (?:-u ?|--user[ =])["']?[^\\s:]{1,80}:`)],
  [
    ["sshpass", "login", "mysql", "redis"],
    after("\\b(?:sshpass|login)\\b.{0,200}? -p ?|\\bmysql\\w{0,9}\\b.{0,200}? -p|\\bredis-cli\\b.{0,200}? -a "),
  ],
];

/** With `REDACTED` for what looks like a credential, so that a script still reads as it did. */
export function masked(text: string): string {
  const folded = text.toLowerCase();
  const needed = MASKS.filter(([hints]) => hints.some((hint) => folded.includes(hint)));
  return needed.reduce((rest, [, pattern]) => rest.replace(pattern(), "$1$2REDACTED"), text);
}
