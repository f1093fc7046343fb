// The commands that code in another language may start. The code is not parsed. If it names the language's way to start a
// process, each string literal in it is tried as a script, and each run of literals as a command's words:
//
//   subprocess.run(["git", "push"], check=True); os.system("make all")   gives   git push   and   make all
import type { Language } from "../../catalog/schema.ts";
import { knownWords } from "../../script/word.ts";
import type { Start } from "../start.ts";

const STARTS_PROCESS: Record<Language, RegExp> = {
  python:
    /\b(?:subprocess|system|popen|Popen|exec[lv]p?e?|spawn[lv]?p?e?|posix_spawnp?|getoutput|pexpect|create_subprocess_\w+)\b/,
  javascript: /\b(?:child_process|exec(?:File)?Sync|spawn(?:Sync)?|execa|shelljs|Deno\.(?:run|Command))\b|\$`/,
  perl: /\b(?:system|exec|qx|open[23]?|readpipe)\b|`/,
  ruby: /\b(?:system|exec|spawn|popen[23]?|Open3|open)\b|`|%x/,
  php: /\b(?:system|exec|shell_exec|passthru|popen|proc_open|pcntl_exec)\b|`/,
  "other-code": /do shell script|\b(?:os\.execute|io\.popen|system)\s*\(/,
};

/** A closing quote is optional, so that no search fails and starts again. The last two are `qx(…)` and `%w[…]`. */
const LITERAL =
  /"""([\s\S]*?)(?:"""|$)|'''([\s\S]*?)(?:'''|$)|"((?:[^"\\\n]|\\.)*)"?|'((?:[^'\\\n]|\\.)*)'?|`((?:[^`\\]|\\.)*)`?|(?:\bq[qxw]?|%[qQxw])(?:[({[]([^)}\]\n]*)|[/!|]([^/!|\n]*))/gs;
const ESCAPED: Record<string, string> = { n: "\n", t: "\t" };
/** The shell escapes of database clients and editors. */
const SHELL_ESCAPE = /(?:^|;)[ \t]*(?:\\!|\.shell|\.system|system|:?!)[ \t]*([^\n]+)/gm;

export function commandsIn(code: string, language: Language): Start[] {
  const script = (text: string): Start => ({ kind: "script", script: text, isSh: false });
  const starts = language === "other-code" ? [...code.matchAll(SHELL_ESCAPE)].map(([, text = ""]) => script(text)) : [];
  if (!STARTS_PROCESS[language].test(code)) return starts;
  const seen = new Set<string>();
  let run: string[] = [];
  let end = 0;
  const endRun = (): void => {
    if (run.length > 1) starts.push({ kind: "command", words: knownWords(run) });
    // `os.execvp("git", ["git", "push"])` names the program twice.
    if (run.length > 2 && run[0]?.endsWith(run[1] ?? ""))
      starts.push({ kind: "command", words: knownWords(run.slice(1)) });
    run = [];
  };
  for (const { 0: whole, index, ...groups } of code.matchAll(LITERAL)) {
    const raw = [1, 2, 3, 4, 5, 6, 7].map((group) => groups[group]).find((text) => text !== undefined) ?? "";
    const text = raw.replace(/\\([nt"'`\\])/g, (_, letter: string) => ESCAPED[letter] ?? letter);
    if (!/^\s*,\s*(?:\[\s*|\{\s*args\s*:\s*\[\s*)?[frb]{0,2}$/.test(code.slice(end, index))) endRun();
    run.push(text);
    if (/\w/.test(text) && seen.size < seen.add(text).size) starts.push(script(text));
    end = index + whole.length;
  }
  endRun();
  return starts;
}
