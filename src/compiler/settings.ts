// rulesc.toml: what the deep reading knows beyond its own tables. An unknown key is an error.
import { sharedNames } from "../runtime/table/headers.ts";
import type { RuleSet } from "../runtime/types.ts";
import { readPrograms } from "./programs.ts";
import type { SourceFile } from "./source-file.ts";
import { isStringList, TomlTable } from "./toml.ts";

/** The first release to read `.rulesc` files, and the first that has this key. */
const RELEASE = 2;

function checkRelease(root: TomlTable): void {
  const least = root.read<number | bigint>(
    "least_release",
    "a whole number",
    (value) => Number.isInteger(value) || typeof value === "bigint",
  );
  if (least !== undefined && least > RELEASE)
    root.fail(
      "least_release",
      `these rules need release ${least} of rulesc, and this is release ${RELEASE}`,
      "upgrade rulesc",
    );
}

function variablesAt(table: TomlTable, key: string): string[] | undefined {
  const names = table.strings(key);
  const bad = names?.find((name) => !/^[A-Za-z_]\w*$/.test(name));
  return bad === undefined ? names : table.fail(key, `${JSON.stringify(bad)} is not the name of a variable`);
}

export function readSettings(file: SourceFile, rules: RuleSet): void {
  const refuseOthers = (table: TomlTable, known: string[]): void => {
    for (const problem of table.unknownKeys(known)) file.report("error", problem);
  };
  const root = TomlTable.parse(file, "invalid-settings");
  checkRelease(root);
  refuseOthers(root, ["least_release", "lock_allow_rules", "shell", "programs"]);
  const settings = (rules.settings ??= { wrappers: [], harmlessEnv: [], programs: [] });
  if (root.read<boolean>("lock_allow_rules", "true or false", (value) => typeof value === "boolean"))
    settings.locksAllowRules = true;

  const shell = root.table("shell");
  if (shell) {
    refuseOthers(shell, ["wrappers", "harmless_env", "public_env"]);
    const isList = (value: unknown): boolean =>
      Array.isArray(value) && value.every((item) => typeof item === "string" || isStringList(item));
    for (const wrapper of shell.read<(string | string[])[]>(
      "wrappers",
      "a list of names, or of lists of words",
      isList,
    ) ?? []) {
      const words = [wrapper].flat();
      if (words.length === 0 || words.some((word) => !/^\S+$/.test(word))) {
        shell.fail(
          "wrappers",
          `${JSON.stringify(wrapper)} is not a wrapper`,
          'write several words as a list: ["devbox", "run"]',
        );
      }
      settings.wrappers.push(words);
    }
    settings.harmlessEnv = settings.harmlessEnv.concat(variablesAt(shell, "harmless_env") ?? []);
    const publicEnv = variablesAt(shell, "public_env");
    if (publicEnv) settings.publicEnv = sharedNames(settings.publicEnv ?? publicEnv, publicEnv);
  }

  const programs = root.table("programs");
  if (programs) readPrograms(programs, settings.programs, file);
}
