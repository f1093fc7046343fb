// The prefix that `replay` may suggest for a command. It names the programs that it knows, since a list of the
// dangerous ones is never complete: `sed`, `find`, `awk`, `curl` and `tar` all write files or start programs.
import type { Argv } from "../../runtime/types.ts";
import type { Word } from "../../script/word.ts";
import { holdsCredential } from "../credentials.ts";

/** From patterns with commas between. */
const oneOf = (names: string): RegExp => new RegExp(`^(?:${names.trim().replace(/\s*,\s*/g, "|")})$`);

/** With any arguments these only read, though that may be a secret. */
const READERS = oneOf("cat, head, tail, wc, grep, cut, nl, cmp, diff, du, echo, jq");
const UTILITIES = oneOf("ls, pwd, cd, stat, df, which, basename, dirname, realpath, uname, whoami, id, sleep, seq, tr");
const CHECKERS =
  "pytest, unittest, mypy, ruff, flake8, black, tsc, eslint, prettier, biome, jest, vitest, rspec, shellcheck";
const TASK = "[a-z][\\w:-]*";

/** The daily loop: queries, and what runs no code but the project's. Each is as narrow as a subcommand. */
const SUGGESTIBLE = oneOf(`
  (?:(?:python3? -m|npx|pnpm exec|uv run|poetry run|bundle exec) )?(?:${CHECKERS}),
  git (?:status|diff|log|show|blame|ls-files|rev-parse|rev-list|describe|shortlog|merge-base|add|commit|stash list|worktree list),
  gh (?:pr|issue|run|repo|release|workflow) (?:list|view|status|diff|checks),
  (?:npm|pnpm|yarn|bun) (?:test|ls|list|outdated|why|run ${TASK}),
  cargo (?:build|check|clippy|test|fmt|doc|tree|bench|metadata),
  go (?:build|test|vet|fmt|list|doc|version),
  (?:dotnet|swift|mvn|gradle|\\./gradlew|\\./mvnw) (?:build|test|check|compile|verify),
  (?:make|just|task) ${TASK},
  pip3? (?:list|show|freeze|check),
  (?:docker|podman) (?:ps|images|compose ps),
  terraform (?:fmt|validate)
`);

export const mayPrintSecrets = ([program]: Argv): boolean => READERS.test(program!);

export function prefixFor(words: readonly Word[]): Argv | undefined {
  const prefix: string[] = [];
  for (const { value } of words.slice(0, 3)) {
    if (value === undefined || !/^[\w./:-]{1,60}$/.test(value)) return undefined;
    prefix.push(value);
    const text = prefix.join(" ");
    if (READERS.test(text) || UTILITIES.test(text) || SUGGESTIBLE.test(text))
      return holdsCredential(text) ? undefined : prefix;
  }
  return undefined;
}
