// Which entry wins where two match. Both tests look only at the literal text that a target starts with, and err to the safe
// side: `mayOverlap` says yes when in doubt, and `covers` says no.
import { ANY, FOLDERS, isEverything, type Permission, type Target, WILDCARD } from "../../base/permissions.ts";

export const isPath = ({ kind }: Target): boolean => kind !== "command" && kind !== "host";

/** A command or a host is given an end, so that `git` does not start `github`. */
export function startOf(target: Target): string {
  const { glob } = target;
  const at = glob.search(WILDCARD);
  if (at >= 0) return glob.slice(0, at);
  return isPath(target) ? glob : `${glob} `;
}

export function mayOverlap(one: Target, other: Target): boolean {
  if (one.kind !== other.kind) return false;
  const [first, second] = [startOf(one), startOf(other)];
  // The project lies in the home folder, and that under the root.
  if (isPath(one) && first[0] !== second[0]) return true;
  return first.startsWith(second) || second.startsWith(first);
}

export function covers(outer: Target, inner: Target): boolean {
  if (outer.kind !== inner.kind) return false;
  if (isEverything(outer) || (outer.glob === inner.glob && (outer.takesMore || !inner.takesMore))) return true;
  const start = startOf(outer);
  if (outer.glob === start + FOLDERS) return inner.glob.startsWith(`${start}/`);
  if (outer.glob === start + ANY) return inner.glob.startsWith(start);
  return outer.takesMore === true && start === `${outer.glob} ` && inner.glob.startsWith(start);
}

export const outranks = (one: Permission, other: Permission): boolean =>
  one.rank > other.rank || (one.rank === other.rank && one.file === other.file && one.line < other.line);
