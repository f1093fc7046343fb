// Replaces files whole: each is written beside its target first and then renamed, so a reader sees the old or the new.
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, isAbsolute, join, sep } from "node:path";
import { RulescError } from "../base/errors.ts";
import { causeOf, errorCode } from "./files.ts";
import { resolveLinks } from "./resolve-path.ts";

export type Output = [path: string, content: Uint8Array | string];

const TEMPORARY = /^\.rulesc-(\d+)-[a-z\d]*\.tmp$/;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The file that writing to `path` would change or create. */
export function targetOf(path: string): string {
  return statSync(path, { throwIfNoEntry: false })
    ? realpathSync.native(path)
    : resolveLinks(isAbsolute(path) ? path : process.cwd() + sep + path);
}

let isPuttingOff = false;

/** A signal with a listener waits for the event loop, so it cannot end the process between a write and its rename. */
function putOffSignals(): void {
  if (isPuttingOff) return;
  isPuttingOff = true;
  const stopListening = (): void => {
    isPuttingOff = false;
    for (const signal of SIGNALS) process.off(signal, raise);
  };
  function raise(signal: NodeJS.Signals): void {
    stopListening();
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  }
  for (const signal of SIGNALS) process.on(signal, raise);
  // A whole turn of the loop lies between the two, in which a waiting signal is delivered.
  setImmediate(() => setImmediate(stopListening));
}

function hasEnded(pid: number): boolean {
  try {
    // In a container, one run after another has the same number.
    return pid === process.pid || !process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "ESRCH";
  }
}

/** What SIGKILL or a power cut left of an earlier write. */
function removeLeftovers(folder: string): void {
  try {
    for (const name of readdirSync(folder)) {
      const pid = TEMPORARY.exec(name)?.[1];
      if (pid && hasEnded(Number(pid))) rmSync(join(folder, name));
    }
  } catch {
    // Another user's leftover is no reason not to write.
  }
}

/** `false` if only root could give the file that owner. */
function copyOwnerAndMode(old: Stats, path: string): boolean {
  const { uid, gid } = statSync(path);
  try {
    if (uid !== old.uid || gid !== old.gid) chownSync(path, old.uid, old.gid);
  } catch (error) {
    if (errorCode(error) === "EPERM") return false;
    throw error;
  }
  chmodSync(path, old.mode);
  return true;
}

/** Writes the content beside its target, and gives the step that puts it in place. */
function stage([path, content]: Output, temporaries: string[], folders: Set<string>): () => void {
  const old = statSync(path, { throwIfNoEntry: false });
  if (old && !old.isFile()) {
    // A device such as /dev/null must not be replaced; a folder fails here, before anything is renamed.
    writeFileSync(path, content);
    return () => {};
  }
  const target = targetOf(path);
  const folder = dirname(target);
  mkdirSync(folder, { recursive: true });
  if (folders.size === 0) putOffSignals();
  if (folders.size < folders.add(folder).size) removeLeftovers(folder);
  const temporary = join(folder, `.rulesc-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  temporaries.push(temporary);
  writeFileSync(temporary, content, { flag: "wx", flush: true, mode: old?.mode });
  if (!old || copyOwnerAndMode(old, temporary)) return () => renameSync(temporary, target);
  // Someone else's file keeps its owner only if it is written in place.
  accessSync(target, constants.W_OK);
  return () => {
    writeFileSync(target, content, { flag: "r+", flush: true });
    truncateSync(target, Buffer.byteLength(content));
  };
}

/** Nothing is replaced until all has been written. A file keeps its owner and mode, and a link stays a link. */
export function writeAtomically(outputs: readonly Output[]): void {
  const temporaries: string[] = [];
  const folders = new Set<string>();
  function attempt<T>(path: string, work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw new RulescError("write-failed", `cannot write ${path}: ${causeOf(error)}`);
    }
  }
  try {
    const staged = outputs.map((output) => ({
      path: output[0],
      putInPlace: attempt(output[0], () => stage(output, temporaries, folders)),
    }));
    for (const { path, putInPlace } of staged) attempt(path, putInPlace);
  } finally {
    for (const temporary of temporaries) rmSync(temporary, { force: true });
  }
}
