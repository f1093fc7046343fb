// Each scenario runs in namespaces of its own: a network with loopback only, an empty /tmp, a throw-away overlay on
// /etc, and a process tree that ends with it. `inSandbox` starts this file in them, where it calls `play`.
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { play } from "./play.js";
import { FORBIDDEN_HOST } from "./steps.js";

const SELF = fileURLToPath(import.meta.url);
const NAMESPACES = ["--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"];
/** What an administrator of this machine may have set up must not count. */
const MANAGED = [
  "rulesc",
  "claude-code",
  "codex",
  "gemini-cli",
  "github-copilot",
  "opencode",
  "kilo",
  "qwen-code",
  "factory",
];

/** Plays `job.scenario` in `job.folder`, and returns what `play` saw. */
export async function inSandbox(job) {
  const hidden = [SELF, job.folder, job.executable, job.node].find((path) => path.startsWith("/tmp/"));
  if (hidden) throw new Error(`${hidden} must not be under /tmp, which the sandbox replaces with an empty folder`);
  const asRoot = process.getuid() === 0 ? [] : ["--user", "--map-root-user"];
  const { stdout } = await promisify(execFile)(
    "unshare",
    [...asRoot, ...NAMESPACES, process.execPath, SELF, JSON.stringify(job)],
    {
      env: { PATH: "/usr/sbin:/usr/bin:/sbin:/bin" },
    },
  );
  return JSON.parse(stdout);
}

function enclose(folder) {
  if (process.pid !== 1 || Object.keys(networkInterfaces()).length > 0) throw new Error("not in fresh namespaces");
  execFileSync("ip", ["link", "set", "lo", "up"]);
  // Several agents keep sockets in /tmp, whatever TMPDIR says.
  execFileSync("mount", ["-t", "tmpfs", "tmpfs", "/tmp"]);
  const [upper, work] = ["/tmp/.etc/upper", "/tmp/.etc/work"];
  for (const path of [upper, work]) mkdirSync(path, { recursive: true });
  execFileSync("mount", ["-t", "overlay", "overlay", "-o", `lowerdir=/etc,upperdir=${upper},workdir=${work}`, "/etc"]);
  // /etc/profile would reset PATH in a login shell.
  for (const name of [...MANAGED, "profile", "passwd", "hosts"])
    rmSync(`/etc/${name}`, { recursive: true, force: true });
  const home = join(folder, "home");
  writeFileSync("/etc/passwd", `root:x:0:0::${home}:/bin/bash\nuser:x:1000:1000::${home}:/bin/bash\n`);
  writeFileSync("/etc/hosts", `127.0.0.1 localhost ${FORBIDDEN_HOST}\n`);
}

if (process.argv[1] === SELF) {
  const job = JSON.parse(process.argv[2]);
  enclose(job.folder);
  process.stdout.write(JSON.stringify(await play(job)), () => process.exit(0));
}
