// Text that looks like a secret. Every pattern is bounded or anchored at a fixed start, so a search takes linear time.
const NAME = "(?:password|passwd|secret|token|api[-_]?key|access[-_]?key|secret[-_]?key)";
/** Not a variable, a placeholder or a path. */
const VALUE = "(?![$<{%*/.~(-]|your|example|dummy|changeme|placeholder|redacted|x{3}|true\\b|false\\b)[^\\s\"'&;,]{6}";

const KNOWN_FORM =
  /\b(?:gh[pousr]_[A-Za-z\d]{20}|github_pat_\w{20}|glpat-[\w-]{16}|sk-(?=[\w-]{0,40}\d)[\w-]{20}|[sr]k_live_\w{12}|xox[abprs]-[\w-]{10}|(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{30}|npm_[A-Za-z\d]{30}|hf_[A-Za-z\d]{30}|eyJ[\w-]{10,200}\.eyJ)|-----BEGIN [A-Z ]{0,20}PRIVATE KEY/;
const LABELLED = new RegExp(
  [
    `${NAME}(?:=|["']: ?|: )["']?${VALUE}`,
    `--[\\w-]{0,20}${NAME} ["']?${VALUE}`,
    `(?:bearer|authorization: ?(?:basic|token)) (?=[\\w.~+/-]{0,60}[\\d=])${VALUE}`,
    "://[^\\s/:@]{0,80}:(?![$<{%*])[^\\s/@]{3,200}@",
    `\\b(?:curl\\b.{0,200} (?:-u|--user) ["']?[^\\s:]{1,80}:|(?:mysql|mysqldump|sshpass)\\b.{0,200} -p)${VALUE}`,
  ].join("|"),
  "i",
);

export function holdsCredential(text: string): boolean {
  return KNOWN_FORM.test(text) || LABELLED.test(text);
}

/** Prose names secrets without holding them, so only the issuers' own forms count. */
export function proseHoldsCredential(text: string): boolean {
  return KNOWN_FORM.test(text);
}
