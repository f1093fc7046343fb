export { defaultPrograms, loadPrograms } from "./load.ts";
export type { ArgType, Classification, ClassifyError, Exec, Programs } from "./types.ts";
