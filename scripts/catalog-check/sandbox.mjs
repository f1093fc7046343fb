// Runs one command where it can do no harm: without privileges, network or the caller's environment, on a read-only
// root, in a fresh copy of the scratch folder. The copy and all that the command started end with its namespaces.
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** Where sandbox.sh puts the copy. */
export const PLACE = { cwd: "/run/project", home: "/run/home", temporary: "/run/tmp", bin: "/run/bin" };
export const TRACE_FILE = "/run/trace";
/** A program on the PATH that does nothing. */
export const STUB = "stub";

const SCRIPT = fileURLToPath(new URL("sandbox.sh", import.meta.url));
const NOBODY = "65534";
const IS_ROOT = process.getuid?.() === 0;
const NAMESPACES = ["--net", "--ipc", "--uts", "--pid", "--mount-proc", "--kill-child"];

const FILES = {
  "project/a.txt": "b 2\na 1\nstub 3\n",
  "project/b.txt": "a 1\nc 3\n",
  "project/c.json": '{ "a": 1 }\n',
  "project/d.xml": "<a>1</a>\n",
  "project/.gitignore": "*.log\n",
  "project/sub/e.txt": "a 1\n",
  "home/.gitconfig": "[user]\nname = A\nemail = a@example.com\n",
  "tmp/.keep": "",
  [`bin/${STUB}`]: "#!/bin/sh\n",
};
const SET_UP = `
  gzip -k a.txt; bzip2 -k a.txt; xz -k a.txt; zstd -q a.txt; zip -q a.zip a.txt
  git init -q --template= -b main && git add . && git commit -qm one && git tag -am one v1 &&
  echo d 4 >>b.txt && git commit -qam two && git notes add -m note && git remote add origin sub &&
  echo e 5 >>b.txt && git stash -q && echo f 6 >>b.txt`;

/** So that no program so much as tries to report, look for updates, or reach a daemon or a cloud's metadata. */
const OFFLINE = {
  AWS_EC2_METADATA_DISABLED: "true",
  CHECKPOINT_DISABLE: "1",
  CLOUDSDK_CORE_CHECK_GCE_METADATA: "false",
  DENO_NO_UPDATE_CHECK: "1",
  DOCKER_HOST: `unix://${PLACE.temporary}/no-daemon`,
  DOTNET_CLI_TELEMETRY_OPTOUT: "1",
  DO_NOT_TRACK: "1",
  GH_NO_UPDATE_NOTIFIER: "1",
  GLAB_CHECK_UPDATE: "false",
  GOPROXY: "off",
  MINIKUBE_WANTUPDATENOTIFICATION: "false",
  NO_UPDATE_NOTIFIER: "1",
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
  POWERSHELL_TELEMETRY_OPTOUT: "1",
  npm_config_offline: "true",
  npm_config_update_notifier: "false",
};

function makeTemplate(path) {
  const folder = mkdtempSync(join(tmpdir(), "catalog-check-"));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: name.startsWith("bin/") ? 0o755 : 0o644 });
  }
  const env = { PATH: path, HOME: join(folder, "home") };
  execFileSync("/bin/sh", ["-c", SET_UP], { cwd: join(folder, "project"), env, stdio: "pipe" });
  if (IS_ROOT) execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, folder]);
  return folder;
}

/** Gives `run(words, seconds)`. Its `text` is the trace if the command left one, and else all that it printed. */
export function sandboxOn(path) {
  const enter = [...(IS_ROOT ? [] : ["--map-root-user"]), ...NAMESPACES, "/bin/sh", SCRIPT, makeTemplate(path)];
  const variables = {
    ...OFFLINE,
    PATH: `${PLACE.bin}:${path}`,
    HOME: PLACE.home,
    TMPDIR: PLACE.temporary,
    LANG: "C.UTF-8",
    COLUMNS: "200",
    NO_COLOR: "1",
    PYTHONDONTWRITEBYTECODE: "1",
  };
  const withVariables = ["env", "-i", ...Object.entries(variables).map((pair) => pair.join("="))];
  const options = { env: { PATH: "/usr/bin:/bin" }, maxBuffer: 2 ** 27 };
  return (words, seconds) => {
    const command = ["timeout", "--signal=KILL", String(seconds), ...withVariables, ...words];
    return new Promise((done) => {
      execFile("unshare", [...enter, IS_ROOT ? NOBODY : "self", ...command], options, (error, text, complaint) =>
        done({ succeeded: error === null, text, complaint }),
      );
    });
  };
}
