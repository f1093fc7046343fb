// Declares every command. Each one's code is loaded only when it runs.
import { existsSync } from "node:fs";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { AGENTS } from "../agents/agents.ts";
import { printable } from "../base/printable.ts";
import { reportFailure } from "./failure.ts";
import { policyAndCommand, policyAndFiles, policyAndScript } from "./operands.ts";
import { STDERR, STDOUT, write } from "./output.ts";

declare const RULESC_VERSION: string;

const POLICY_FORMS = "a table, a .rules or .rulesc file, or a folder of them";
const POLICY = `${POLICY_FORMS} (default: the policy in force)`;
const AGENT_NAMES = [...AGENTS.keys()].join(", ");

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const choice = (flags: string, purpose: string, values: string[]): Option => new Option(flags, purpose).choices(values);
const platformOption = (purpose: string): Option => choice("--platform <platform>", purpose, ["posix", "windows"]);

const shellOption = (): Option =>
  choice("--shell <shell>", "the language of scripts", ["bash", "powershell"]).default("bash");

/** The option takes every word after it, and a policy among them would otherwise be reported as missing. */
function agentOfHistory(word: string, earlier: string[] | true = []): string[] {
  if (/[./\\]|^-$/.test(word) || (!AGENTS.has(word) && existsSync(word)))
    throw new InvalidArgumentError("It names agents; a policy or a file goes before --history.");
  return collect(word, earlier === true ? [] : earlier);
}

const historyOption = (purpose: string): Option =>
  new Option(
    "--history [agent...]",
    `${purpose} the transcripts of these agents (default: of all that are found)`,
  ).argParser(agentOfHistory);

const withPlace = (command: Command, project = "the git root of that folder, or else itself"): Command =>
  command
    .addOption(shellOption())
    .option("--cwd <folder>", "the folder that a script would run in")
    .option("--project <folder>", `what \`.\` is in a path rule (default: ${project})`);

const withScopes = (command: Command): Command =>
  command
    .option("-y, --yes", "do not ask")
    .option("--dry-run", "show the changes, and make none")
    .option("--project", "for this project, in files that it can share")
    .option("--managed", "for every user of this machine, in the administrator's files")
    .option("--root <folder>", "with --managed, write under this folder, as for an image");

export async function runCommand(argv: string[]): Promise<number> {
  let exitCode = 0;
  const program = new Command("rulesc")
    .description("Say what coding agents may run, must ask about and may not do")
    .version(RULESC_VERSION)
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({
      writeOut: (text) => write(STDOUT, text),
      writeErr: (text) => write(STDERR, text.split("\n").map(printable).join("\n")),
    })
    .addHelpText("after", "\nExample:\n  rulesc install\n\n`rulesc help COMMAND` shows the options of one.");

  /** `run` is given the arguments and then the options, and returns the exit code. */
  function declare(
    name: string,
    description: string,
    example: string,
    load: () => Promise<(...args: never[]) => number | Promise<number>>,
  ): Command {
    return program
      .command(name)
      .description(description)
      .addHelpText("after", `\nExample:\n  rulesc ${name} ${example}`)
      .action(async (...args: unknown[]) => {
        exitCode = await (await load())(...(args.slice(0, -1) as never[]));
      });
  }

  /** For a command that reads its own arguments: main.ts runs it, and this lists it and serves `rulesc help NAME`. */
  function list(name: string, description: string, load: () => Promise<(args: string[]) => Promise<number>>): void {
    program.command(name).description(description);
    if (argv[2] === "help" && argv[3] === name) ownHelp = load;
  }
  let ownHelp: Parameters<typeof list>[2] | undefined;

  program.commandsGroup("Daily use:");

  withScopes(
    declare(
      "install",
      "Guard the agents on this machine",
      "claude --pack develop",
      async () => (await import("./install.ts")).install,
    ),
  )
    .argument("[agent...]", `${AGENT_NAMES} (default: all that are found)`)
    .option("--pack <name>", "use this pack in a first policy, in place of recommended; may be repeated", collect)
    .option("--audit", "only log what the answers would be")
    .option("--approve", "send allows even to an agent that puts them above its own rules or sandbox")
    .option("--trust-hook", "record in Codex's settings that you trust the hook");

  declare(
    "doctor",
    "Check that the guard is on in each agent",
    "--json",
    async () => (await import("./doctor.ts")).doctor,
  ).option("--json", "print the findings as JSON");

  withPlace(
    declare(
      "explain",
      "Show how a script is judged, and what would have to be allowed",
      "'git push origin main --force'",
      async () => {
        const { explain } = await import("./explain.ts");
        return (first: string | undefined, second: string | undefined, options: never) =>
          explain(...policyAndScript(first, second), options);
      },
    ),
  )
    .usage("[options] [policy] <script>")
    .argument("[policy]", POLICY)
    .argument("[script]", "shell text, as one argument")
    .option("--codex", "also show what Codex alone would do")
    .option("--json", "print the reading as JSON");

  declare(
    "trust",
    "Let this project's rules loosen the policy",
    "--yes",
    async () => (await import("./trust.ts")).trust,
  )
    .option("-y, --yes", "do not ask")
    .option("--revoke", "take the trust back");

  declare(
    "import",
    "Turn the agents' own permissions into a .rulesc file",
    "~/.claude/settings.json -o ~/.rulesc/rules/imported.rulesc",
    async () => (await import("./import.ts")).importFiles,
  )
    .argument(
      "[file...]",
      "settings of Claude Code, Gemini CLI, opencode or Cursor (default: yours and this project's)",
    )
    .option("-o, --output <file>", "where to write (default: standard output)")
    .option("--force", "replace the output if it is there");

  declare(
    "packs",
    "List the packs that `use` can add, or show the rules of one",
    "git",
    async () => (await import("./packs.ts")).packs,
  )
    .argument("[name]", "a pack")
    .option("--json", "print it as JSON");

  declare(
    "catalog",
    "Show what is known of a program, or list all that are known",
    "git push",
    async () => (await import("./catalog.ts")).catalog,
  )
    .argument("[name...]", "a program, and perhaps its subcommands")
    .option("--policy <policy>", "add the entries of this policy's rulesc.toml (default: the policy in force)")
    .option("--json", "print it as JSON");

  withScopes(
    declare(
      "uninstall",
      "Take out what install put in, and keep the rules",
      "codex",
      async () => (await import("./install.ts")).uninstall,
    ),
  ).argument("[agent...]", `${AGENT_NAMES} (default: all)`);

  program.commandsGroup("Review:");

  declare(
    "diff",
    "Show which scripts change their answer between two policies",
    "--base origin/main rules/ --fail-on looser",
    async () => (await import("./diff.ts")).diff,
  )
    .argument("[old]", `${POLICY_FORMS}; with --base, the project's .rulesc/rules by default`)
    .argument("[new]", "the same (default: with --base, the old one's path; else the policy in force)")
    .option("--base <revision>", "take the old policy from this git revision")
    .addOption(
      choice("--fail-on <change>", "exit with 1 on such a change, or if the diff is incomplete", ["looser", "any"]),
    )
    .addOption(historyOption("also count the past calls that would change, from"))
    .option("--log <file>", "the same from a log, a transcript or a list of scripts; may be repeated", collect)
    .addOption(
      choice("--format <format>", "for people, as JSON, or for a pull request", [
        "text",
        "json",
        "github",
        "markdown",
      ]).default("text"),
    )
    .option("--json", "the same as --format json");

  declare("lint", "Find likely mistakes in a policy", "rules/ --fix", async () => (await import("./lint.ts")).lint)
    .argument("[policy]", POLICY)
    .option("--fix", "remove the redundant rules that can safely go")
    .addOption(
      choice("--format <format>", "for people, as JSON, or as GitHub annotations", ["text", "json", "github"]).default(
        "text",
      ),
    )
    .option("--json", "the same as --format json");

  withPlace(
    declare("test", "Check that scripts get the answers that a file expects", "rules/ rules/policy.tests", async () => {
      const { test } = await import("./test.ts");
      return (first: string | undefined, rest: string[], options: never) =>
        test(...policyAndFiles(first, rest, "a file of tests"), options);
    }),
    "the working folder; with --cwd, the git root of that folder, or else itself",
  )
    .usage("[options] [policy] <file...>")
    .argument("[policy]", POLICY)
    .argument("[file...]", "lines such as `forbidden: git push --force` or `no opinion: make`")
    .option("--json", "print the result as JSON");

  declare("replay", "Run past calls through a policy, and suggest allow rules", "rules/ hook.jsonl", async () => {
    const { replay } = await import("./replay.ts");
    return (first: string | undefined, rest: string[], options: never) =>
      replay(...policyAndFiles(first, rest), options);
  })
    .argument("[policy]", POLICY)
    .argument(
      "[log...]",
      "logs of the hook, transcripts, or lists of one script a line; - is standard input (default: ~/.rulesc/log/)",
    )
    .addOption(historyOption("read"))
    .addOption(shellOption())
    .option("--json", "print the tallies as JSON");

  declare(
    "inspect",
    "Show the rules as a tree, with hosts and executables",
    "policy.bin",
    async () => (await import("./inspect.ts")).inspect,
  )
    .argument("[policy]", POLICY)
    .option("--json", "print the rule set as JSON");

  program.commandsGroup("Compiling and embedding:");

  declare(
    "compile",
    "Compile rule files, or program policies, to a table or a module",
    "rules/ -o policy.bin",
    async () => (await import("./compile.ts")).compile,
  )
    .argument("[source...]", "files or folders; several are layers, lowest first")
    .requiredOption(
      "-o, --output <file>",
      "where to write: a module if it ends in .ts or .js, else a table; may be repeated",
      collect,
    )
    .option("--requirements <file>", "lay a requirements.toml on top")
    .option("--codex", "add, below the sources, the layers that Codex would load here")
    .option("--ignore-rules", "with --codex, leave out the user's and the project's rules")
    .addOption(platformOption("how paths are read (default: this machine's)"))
    .option("--strict", "refuse what Codex refuses")
    .option("--watch", "compile again whenever a source changes");

  declare(
    "init",
    "Write a starter policy that Codex can load, without overwriting anything",
    ".codex/rules",
    async () => (await import("./init.ts")).init,
  ).argument("[dir]", "the folder for the rule files", "rules");

  list("hook", "Answer one hook call of a coding agent", async () => (await import("./hook.ts")).hook);

  program.commandsGroup("Codex's stand-ins:");

  list("check", "Match one command, as `codex execpolicy check` does", async () => (await import("./check.ts")).check);

  declare(
    "approve",
    "Give Codex's verdict on a command, as JSON",
    "policy.bin --escalated -- bash -lc 'git push'",
    async () => {
      const { approve } = await import("./approve.ts");
      return (first: string | undefined, rest: string[], options: never) =>
        approve(...policyAndCommand(first, rest, argv), options);
    },
  )
    .usage("[options] [policy] -- <argv...>")
    .argument("[policy]", POLICY)
    .argument("[argv...]", "the command, after --")
    .addOption(
      choice("--approval-policy <when>", "when to ask", ["never", "on-request", "untrusted", "granular"]).default(
        "on-request",
      ),
    )
    .option("--no-rule-approval", "with granular: reject what a rule would ask about")
    .option("--no-sandbox-approval", "with granular: reject what would ask to leave the sandbox")
    .addOption(
      choice("--sandbox <kind>", "what confines the command", ["restricted", "unrestricted", "external"]).default(
        "restricted",
      ),
    )
    .option("--escalated", "the model asks to leave the sandbox")
    .option("--requested-prefix <words>", "the model's suggestion for a rule to remember")
    .option("--ignore-allow-rules", "judge without the allow rules")
    .option("--model <name>", "the same, if the requirements name this model")
    .addOption(platformOption("where the command will run (default: the policy's)"))
    .option("--cwd <folder>", "the folder that it will run in");

  declare(
    "amend",
    "Save an allow rule or a network rule to a rule file",
    "~/.codex/rules/default.rules -- cargo test",
    async () => (await import("./amend.ts")).amend,
  )
    .argument("<file>", "the .rules file to append to")
    .argument("[prefix...]", "the words to allow, after --")
    .option("--host <host>", "save a network rule instead")
    .addOption(
      choice("--protocol <protocol>", "for --host (default: https)", ["http", "https", "socks5_tcp", "socks5_udp"]),
    )
    .addOption(choice("--decision <decision>", "for --host (default: allow)", ["allow", "prompt", "deny", "forbidden"]))
    .option("--justification <text>", "for --host");

  list(
    "classify",
    "Class a command by a program policy, as `codex-execpolicy-legacy` did",
    async () => (await import("./classify.ts")).classify,
  );

  program.commandsGroup("Help:").helpCommand(true);

  try {
    if (ownHelp) return await (await ownHelp())(["--help"]);
    await program.parseAsync(argv);
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    return reportFailure(error);
  }
}
