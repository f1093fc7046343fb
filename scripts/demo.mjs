// What `npm start` shows: the starter policy compiled, loaded and asked.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { loadPolicy } from "rulesc/runtime";

console.log("$ rulesc compile rules/ -o policy.bin");
execFileSync(process.execPath, ["dist/cli/main.cjs", "compile", "rules/", "-o", "policy.bin"], { stdio: "inherit" });
console.log();

const policy = loadPolicy(readFileSync("policy.bin"));
for (const command of ["ls -la", "npm publish", "git push --force", "terraform destroy", "make"]) {
  const argv = command.split(" ");
  const decision = policy.decide(argv);
  const why = policy.match(argv).find((match) => match.decision === decision)?.justification ?? "";
  console.log(`${command.padEnd(19)}${(decision ?? "no rule").padEnd(11)}${why}`.trimEnd());
}
