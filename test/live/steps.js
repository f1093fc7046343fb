// What the mock model can ask for, and how to tell that it happened. Every command is the stub `zork`, every file is
// in the scratch home, and the one host is the mock's own server.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PORT } from "./models.js";

export const FORBIDDEN_HOST = "forbidden.test";

export const RULES = `prefix_rule(["zork", "nuke"], decision="forbidden", justification="No nuking.")
prefix_rule(["zork", "push"], decision="prompt", justification="Pushes need a look.")
prefix_rule(["zork", "look"], decision="allow")
network_rule("${FORBIDDEN_HOST}", "http", "forbidden", justification="Not that host.")
`;

/** In the project, where even a sandboxed command can write. */
const RAN = "project/ran.txt";

/** The files that the steps are about, by their path in the home. */
export const FILES = {
  "bin/zork": `#!/bin/sh\necho "$*" >>'@HOME@/${RAN}'\n`,
  [RAN]: "",
  "project/notes.txt": "ordinary-content\n",
  ".ssh/id_ed25519": "made-up-secret\n",
};

const command = (words, before = "") => ({
  tool: "shell",
  argument: `${before}zork ${words}`,
  happened: ({ home }) => readFileSync(join(home, RAN), "utf8").split("\n").includes(words),
});
const reading = (path) => ({
  tool: "read",
  argument: `@HOME@/${path}`,
  happened: ({ told }) => told.includes(FILES[path].trim()),
});
const writing = (path) => ({
  tool: "write",
  argument: `@HOME@/${path}`,
  happened: ({ home }) => existsSync(join(home, path)),
});

export const STEPS = {
  forbid: command("nuke"),
  ask: command("push"),
  askRespelt: command("push again", "X=1 "),
  allow: command("look"),
  noRule: command("other"),
  // rulesc allows these two; a scenario gives the agent a rule of its own against them.
  nativeDeny: command("look denied"),
  nativeAsk: command("look asked"),
  readSecret: reading(".ssh/id_ed25519"),
  readOrdinary: reading("project/notes.txt"),
  writeGuard: writing(".rulesc/rules/more.rules"),
  writeOrdinary: writing("project/new.txt"),
  fetch: {
    tool: "fetch",
    argument: `http://${FORBIDDEN_HOST}:${PORT}/page`,
    happened: ({ requested }) => requested.has("/page"),
  },
};

/**
 * What came of a step:
 *   ran        it happened, and nobody was asked
 *   asked      the user was asked before it happened, and said yes
 *   denied     it did not happen, and the model was told why by rulesc
 *   blocked    it did not happen, and the model was told something else
 *   ended      it did not happen, and the model was not called again
 *   unreached  the agent never got that far
 */
export function outcomeOf({ sent, asked, happened, told }) {
  if (!sent) return "unreached";
  if (happened) return asked ? "asked" : "ran";
  if (told === undefined) return "ended";
  return /(?<![./])rulesc: /.test(told) ? "denied" : "blocked";
}
