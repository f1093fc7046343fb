// Imports settings without touching the disk.
import { judge } from "rulesc/judge";
import { importPermissions } from "../../src/node/import.ts";
import { IN_PROJECT, rulescPolicyOf } from "./helpers.js";

const MACHINE = { system: "linux", home: IN_PROJECT.home, project: IN_PROJECT.cwd, env: {}, root: "" };

/** `files` has, for each name, the text or a JSON value. */
export function imported(files) {
  const sources = Object.entries(files).map(([name, content]) => ({
    name,
    text: typeof content === "string" ? content : JSON.stringify(content, null, 1),
  }));
  const { text, files: accounted } = importPermissions(sources, MACHINE);
  const policy = rulescPolicyOf(text);
  return {
    text,
    accounts: accounted.flatMap(({ accounts }) => accounts),
    rules: text.split("\n").filter((line) => /^\w+_rule/.test(line)),
    answer: (script) => judge(policy, script, IN_PROJECT).decision ?? "none",
  };
}

export const geminiPolicy = (...rules) =>
  rules
    .map((rule) =>
      Object.entries({ toolName: "run_shell_command", ...rule }).filter(([, value]) => value !== undefined),
    )
    .map((fields) => `[[rule]]\n${fields.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join("")}`)
    .join("");
