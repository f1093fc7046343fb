// Finds the options in a program's help. A row is a line that starts with names, and perhaps a value, up to a gap:
//
//   -o, --output=FILE    write to FILE      { names: ["-o", "--output"], takesWord: true, value: "FILE", about: … }
//
// `takesWord` says whether the next word is its value, so it is false for `--color[=WHEN]`, and `undefined` where the
// help leaves that open. Formats vary, so a line that is not wholly understood is no row.

const NAME = /^(--?)(\[no-?\])?([A-Za-z0-9?@#][\w.+-]*?)(?:\.\.\.)?(?=$|[\s,=[<|/])/;
/** The types that Go's libraries print in place of a value. */
const TYPE = /u?int\d*s?|float\d*|strings?|string[A-Z]\w+|duration|list|map|bytes|filter|value|file|path|dir/.source;
const PLACEHOLDER = String.raw`(?:<[^>]+>|\{[^}]+\}|\([^)]+\|[^)]+\)|[A-Z][A-Z\d_-]*(?![a-z])|(?:${TYPE})\b)`;
/** The first that fits counts. */
const VALUES = [
  { form: /^=(?:true|false)$/, takesWord: false },
  { form: /^(?: \w+)?\[=.*\]/, takesWord: false },
  { form: /^\[\S+\]/, takesWord: false },
  { form: /^(?: |=)\[.*?\](?:\.\.\.)?(?=,|$)/, takesWord: undefined },
  { form: /^=(?:<[^>]+>|\S)*?(?=, | -|$)/, takesWord: true },
  { form: new RegExp(String.raw`^ ${PLACEHOLDER}\S*?(?: ${PLACEHOLDER}| \[.*?\]| ?\.\.\.)*(?=, |$)`), takesWord: true },
];
/** After the gap, this is the value or the description. */
const MAY_BE_VALUE = new RegExp(`^(?:${PLACEHOLDER}(?: {2}|$)|-|<)`);
const SEPARATOR = /^(?:, ?| ?[|/] ?| or | )(?=-)/;

function readHead(head) {
  const row = { names: [], takesWord: false, value: undefined };
  for (let rest = head; ; ) {
    const [whole, dashes, , name] = NAME.exec(rest) ?? [];
    if (whole === undefined) return undefined;
    row.names.push(dashes + name);
    rest = rest.slice(whole.length);
    const kind = VALUES.find(({ form }) => form.test(rest));
    if (kind) {
      const [value] = kind.form.exec(rest);
      // In `-C NUM, --context[=NUM]` the names differ.
      const isAgreed = row.value === undefined || row.takesWord === kind.takesWord;
      Object.assign(row, { takesWord: isAgreed ? kind.takesWord : undefined, value: value.replace(/^[ =]/, "") });
      rest = rest.slice(value.length);
    }
    if (rest === "") return row;
    if (!SEPARATOR.test(rest)) return undefined;
    rest = rest.replace(SEPARATOR, "");
  }
}

const indentOf = (line) => line.search(/\S/);

export function optionsInHelp(text) {
  const lines = text
    .replace(/\x1b\[[\d;]*m|.\x08/g, "")
    .replaceAll("\t", "        ")
    .split(/\r?\n/);
  const rows = [];
  // The column of the last row's description. A line that starts there goes on with it, even if with a dash.
  let column = Number.POSITIVE_INFINITY;
  for (const line of lines) {
    if (indentOf(line) < 0) continue;
    const last = rows.at(-1);
    if (indentOf(line) >= column) {
      last.about += ` ${line.trim()}`;
      continue;
    }
    const [, head, about = ""] = /^\s*((?:, +-|.)+?):?(?: {2,}(.*))?$/.exec(line.trimEnd());
    const row = readHead(head.replace(/, +/g, ", "));
    if (row) rows.push({ ...row, about, ...(MAY_BE_VALUE.test(about) && !row.value && { takesWord: undefined }) });
    // Long names are often set four columns in, under those that follow a letter.
    column = row ? indentOf(line) + (line.trim().startsWith("--") ? 3 : 7) : Number.POSITIVE_INFINITY;
  }
  // Some help never names a value, and so says nothing by naming none. GNU's and util-linux's always does.
  const namesValues = text.includes("display this help") || rows.some(({ value }) => value !== undefined);
  return rows.map((row) => (namesValues ? row : { ...row, takesWord: undefined }));
}
