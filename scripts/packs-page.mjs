// Writes the list of rules that ends docs/reference/packs.md, from the packs. What stands above its heading is written by hand.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const HEADING = "## Every rule\n";
const pathTo = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
const packs = (...args) =>
  JSON.parse(execFileSync(process.execPath, [pathTo("dist/cli/main.cjs"), "packs", ...args, "--json"]));

const wrapped = (text, indent = "") =>
  text.match(/(?:`[^`]*`|[^\s`])+/g).reduce((lines, word) => {
    const isFull = lines.length - lines.lastIndexOf("\n") + word.length > 120;
    return lines + (isFull ? `\n${indent}` : " ") + word;
  });

/** A compiled rule does not keep its examples. */
function firstExampleOf(id, source) {
  const [, doubled, single] = /^\s*match = \[\s*(?:("(?:[^"\\]|\\.)*")|'([^']*)')/.exec(
    source.split(`id = "${id}",`)[1],
  );
  return single ?? JSON.parse(doubled);
}

function sectionOn({ name, about, uses }, rules) {
  const source = readFileSync(pathTo(`packs/${name}.rulesc`), "utf8");
  const made = uses.length > 0 ? ` It uses ${uses.map((each) => `[\`${each}\`](#${each})`).join(", ")}.` : "";
  const items = rules
    .filter(({ id }) => id.startsWith(`${name}.`))
    .map(({ id, decision, justification }) =>
      wrapped(`- \`${id}\` (${decision}), as for \`${firstExampleOf(id, source)}\`. ${justification}`, "  "),
    );
  return [`### \`${name}\``, wrapped(about + made), items.join("\n")].filter(Boolean).join("\n\n");
}

export function pageOnPacks() {
  const [prose] = readFileSync(pathTo("docs/reference/packs.md"), "utf8").split(HEADING);
  const { rules } = packs("develop");
  return `${prose}${HEADING}\n${packs()
    .map((pack) => sectionOn(pack, rules))
    .join("\n\n")}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(pathTo("docs/reference/packs.md"), pageOnPacks());
