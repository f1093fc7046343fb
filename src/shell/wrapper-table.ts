// The programs that start another. Their options are in the program table.

export interface WrapperEntry {
  /** Words after the program that make it a wrapper. */
  subcommand?: readonly string[];
  /** Its presence makes the wrapper transparent: the options that change nothing but timing or buffering. */
  harmless?: readonly string[];
  /** For a utility whose commands are proved one by one: the options that only shape and pace those commands. */
  shaping?: readonly string[];
  /** Operands of its own, before the command. */
  operands?: number;
  /** `NAME=value` may stand before the command. */
  assigns?: boolean;
  /** With one of these options it starts nothing. */
  idleWith?: readonly string[];
  /** The value of one of these options is a script. */
  scriptOptions?: readonly string[];
  /** With one of these options and no command, it starts a shell. */
  shellOptions?: readonly string[];
  /** With one of these options the command runs in another folder. */
  moveOptions?: readonly string[];
  /** Its operands are joined into a script: always, or with one of these options. */
  joins?: true | readonly string[];
  /** A wrapper with more to it has code of its own, under this name. */
  special?: "shell" | "env" | "xargs" | "find" | "trap" | "watch" | "npx";
}

const HELP = ["--help", "--version"];
const XARGS_SHAPING =
  `-0 -a -d -E -e -I -i -J -L -l -n -P -R -r -S -s -t -x --arg-file --delimiter --eof --exit --max-args
  --max-chars --max-lines --max-procs --no-run-if-empty --null --replace --verbose --help --version`.split(/\s+/);

export const WRAPPER_TABLE: ReadonlyMap<string, WrapperEntry> = new Map<string, WrapperEntry>([
  ["command", { harmless: [], idleWith: ["-v", "-V"] }],
  ["builtin", { harmless: [] }],
  ["exec", { harmless: [] }],
  ["time", { harmless: ["-p", "--portability"], idleWith: HELP }],
  [
    "timeout",
    {
      harmless: ["-k", "-s", "-v", "--kill-after", "--signal", "--foreground", "--preserve-status", "--verbose"],
      operands: 1,
      idleWith: HELP,
    },
  ],
  ["nice", { harmless: ["-n", "--adjustment", ..."0123456789".split("").map((digit) => `-${digit}`)], idleWith: HELP }],
  ["stdbuf", { harmless: ["-i", "-o", "-e", "--input", "--output", "--error"], idleWith: HELP }],
  [
    "env",
    { special: "env", harmless: ["-u", "--unset"], assigns: true, moveOptions: ["-C", "--chdir"], idleWith: HELP },
  ],
  ["sh", { special: "shell", harmless: [] }],
  ["bash", { special: "shell", harmless: [] }],
  ["zsh", { special: "shell", harmless: [] }],
  ["dash", { special: "shell" }],
  ["ksh", { special: "shell" }],
  [
    "sudo",
    {
      assigns: true,
      shellOptions: ["-s", "-i", "--shell", "--login"],
      idleWith: ["-e", "-l", "--edit", "--list", ...HELP],
    },
  ],
  ["doas", { shellOptions: ["-s"], idleWith: ["-C"] }],
  ["nohup", { idleWith: HELP }],
  ["setsid", { idleWith: HELP }],
  ["xargs", { special: "xargs", shaping: XARGS_SHAPING, idleWith: HELP }],
  ["find", { special: "find" }],
  ["watch", { special: "watch", idleWith: HELP }],
  ["eval", { joins: true }],
  ["trap", { special: "trap", idleWith: ["-l", "-p"] }],
  ["noglob", {}],
  ["nocorrect", { assigns: true }],
  ["repeat", { operands: 1, assigns: true }],
  ["npx", { special: "npx", scriptOptions: ["-c", "--call"], idleWith: HELP }],
  ["pnpm", { subcommand: ["exec"], joins: ["-c", "--shell-mode"] }],
  ["uv", { subcommand: ["run"] }],
  ["poetry", { subcommand: ["run"] }],
  ["bundle", { subcommand: ["exec"] }],
]);
