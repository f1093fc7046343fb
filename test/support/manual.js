// Reads the examples of a page. A block whose first line is a comment with a file name is that file, and a `console`
// block is a transcript, in which `...` stands for any text.
import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { CLI, ROOT, scratch } from "./helpers.js";

export const blocksOf = (markdown) =>
  [...markdown.matchAll(/^```(\w+)\n(.*?)^```$/gms)].map(([, language, text]) => ({
    language,
    text,
    file: /^(?:#|\/\/) ([\w./~-]+\.\w+)\n/.exec(text)?.[1],
  }));

/** An empty project with rulesc installed, and a home of its own. */
export function createProject() {
  const [folder, HOME] = [scratch({ "node_modules/.bin/": "" }), scratch()];
  const bin = join(folder, "node_modules/.bin");
  symlinkSync(ROOT, join(folder, "node_modules/rulesc"));
  symlinkSync(CLI, join(bin, "rulesc"));
  const PATH = [bin, dirname(process.execPath), join(ROOT, "node_modules/.bin"), process.env.PATH].join(delimiter);
  const shell = (script, input = "") =>
    spawnSync("bash", ["-c", `exec 2>&1\n${script}`], {
      cwd: folder,
      env: { PATH, HOME, NO_COLOR: "1" },
      input,
      encoding: "utf8",
    }).stdout;
  return {
    folder,
    shell,
    write(file, text) {
      const path = file.startsWith("~/") ? join(HOME, file.slice(2)) : join(folder, file);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    },
    /** What a terminal would show. A failure that the page does not show with `echo $?` adds a line. */
    replay(transcript) {
      const lines = transcript.split("\n").filter((line) => line.startsWith("$ "));
      const steps = lines.map((line, index) => {
        if (line === "$ echo $?") return "echo '$ echo $?'; echo $status";
        const check = lines[index + 1] === "$ echo $?" ? "status=$?" : '[ $? = 0 ] || echo "(failed)"';
        return `printf '%s\\n' '${line.replaceAll("'", "'\\''")}'\n${line.slice(2)}\n${check}`;
      });
      return shell(steps.join("\n"));
    },
  };
}

export function isShownBy(transcript, output) {
  const parts = transcript.split("...").map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${parts.join(".*?")}$`, "s").test(output) && !output.includes("(failed)");
}
