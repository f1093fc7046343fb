import { setupNamed } from "../opencode/setup.ts";
import type { Setup } from "../setup.ts";

export const setup: Setup = setupNamed("kilo", [
  "a plugin cannot ask, so a prompt is denied",
  "no plugin is loaded with --pure",
]);
