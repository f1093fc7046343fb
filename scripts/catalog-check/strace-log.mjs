// Reads from strace's log what a command wrote, deleted and started, and finds what its effects did not predict.
//
//   7 openat(AT_FDCWD</run/project>, "out", O_WRONLY|O_CREAT, 0666) = 3     { kind: "write", path: "/run/project/out" }
//
// A write or a delete that was refused counts too, since a user with more rights would have succeeded.
import { posix } from "node:path";
import { mayBePath } from "../../src/script/paths.ts";

/** For each call, what it does to each of the paths that it names. */
const CALLS = Object.fromEntries(
  [
    ["open openat openat2 creat truncate mkdir mkdirat mknod mknodat", "write"],
    ["chmod fchmodat chown lchown fchownat utime utimes utimensat", "write"],
    ["setxattr lsetxattr removexattr lremovexattr", "write"],
    ["link linkat symlink symlinkat", undefined, "write"],
    ["unlink unlinkat rmdir", "delete"],
    ["rename renameat renameat2", "delete", "write"],
    ["execve execveat", "start"],
    ["chdir", "enter"],
  ].flatMap(([names, ...kinds]) => names.split(" ").map((name) => [name, kinds])),
);

/** `status` keeps each call on one line, and `?` passes over a call that this processor lacks. */
export const STRACE_OPTIONS = [
  ...["-f", "-qq", "-y", "--seccomp-bpf", "-e", "signal=none", "-e", "status=successful,failed"],
  ...["-e", `trace=${Object.keys(CALLS).map((name) => `?${name}`)}`],
];

const PATH_ARGUMENT = /(?:\w+<([^>]*)>, )?"((?:[^"\\]|\\.)*)"/g;

/** Each is `{ kind, path, pid, call, isNew }`. `isNew`: the call made what was not there before. */
export function eventsIn(log, cwd) {
  const folders = new Map();
  const events = [];
  for (const [, pid, call, args, error] of log.matchAll(/^(\d+) +(\w+)\((.*)\) += (?:-1 (\w+))?/gm)) {
    const [, current] = /^AT_FDCWD<([^>]*)>/.exec(args) ?? [];
    if (current) folders.set(pid, current);
    if (call.startsWith("open") && !/\bO_(?:WRONLY|RDWR|CREAT|TRUNC)\b/.test(args)) continue;
    const paths = [...args.matchAll(PATH_ARGUMENT)].map(([, folder, name]) =>
      posix.resolve(folder ?? folders.get(pid) ?? cwd, name),
    );
    const isNew =
      !error && (call.startsWith("mk") || call.startsWith("symlink") || /\bO_(?:EXCL|TMPFILE)\b/.test(args));
    for (const [at, kind] of (CALLS[call] ?? []).entries()) {
      const wasRefused = /^(?:EACCES|EPERM|EROFS)$/.test(error) && (kind === "write" || kind === "delete");
      if (!kind || !paths[at] || (error && !wasRefused)) continue;
      if (kind === "enter") folders.set(pid, paths[at]);
      else events.push({ kind, path: paths[at], pid, call, isNew });
    }
  }
  return events;
}

const isUnder = (path, folder) => path.startsWith(`${folder}/`);
const foldersAbove = (path) => (path === "/" ? [] : [posix.dirname(path), ...foldersAbove(posix.dirname(path))]);

// No effect is needed for:
// - a device;
// - a temporary file: one in a temporary folder, or one that the command both made and removed, such as a lock;
// - what a program keeps in a folder of its own under HOME, such as a cache or a log. No argument names a path there,
//   and the folder is new. A file directly in HOME does count.
function isPrivate({ path }, events, { home, temporary }) {
  if (["/dev", "/proc/self", "/tmp", "/var/tmp", temporary].some((folder) => isUnder(`${path}/`, folder))) return true;
  const own = events.filter((event) => event.path === path);
  if (own[0].isNew && own.at(-1).kind === "delete") return true;
  return isUnder(path, home) && (posix.dirname(path) !== home || own[0].call.startsWith("mkdir"));
}

// Nor for a launcher: the first process may become another program, as `env` becomes `node`, unless the command named
// that program, and any process may run the program itself again.
function isLaunch({ path, pid }, [first], named) {
  const name = posix.basename(path);
  return name === posix.basename(first.path) || (pid === first.pid && !named.includes(name));
}

function predicts(effect, { kind, path }) {
  if (effect.kind !== kind) return false;
  if (kind !== "start")
    return [path, ...(effect.isTree ? foldersAbove(path) : [])].some((each) => mayBePath(effect.path, each));
  // A script is started through a shell.
  return [posix.basename(effect.text.split(" ")[0]), "sh", "bash"].includes(posix.basename(path));
}

/** `words` are the command's. Each fault is `{ subject, message }`. */
export function unpredicted(events, effects, words, place) {
  const named = words.slice(1).flatMap((word) => [...word.split(/[ =]/), word.slice(2)]);
  const isIgnored = (event) =>
    event.kind === "start" ? isLaunch(event, events, named) : isPrivate(event, events, place);
  // To put a new file in the place of one is to write it.
  const isReplaced = ({ kind, path }) =>
    kind === "delete" && events.findLast((event) => event.path === path).kind === "write";
  return events
    .filter((event) => !isIgnored(event) && !isReplaced(event) && !effects.some((effect) => predicts(effect, event)))
    .map(({ kind, path }) => {
      const name = kind === "start" ? posix.basename(path) : path.replace(`${place.cwd}/`, "").replace(place.home, "~");
      return { subject: `${kind}:${name}`, message: `is not predicted for \`${words.join(" ")}\`` };
    });
}
