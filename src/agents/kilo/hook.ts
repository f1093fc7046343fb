// Kilo loads opencode's plugin, and calls it as version 1 does.
import { opencode, readVersion1, TOOLS as SHARED } from "../opencode/hook.ts";
import type { Agent } from "../protocol.ts";
import { runs, type Tools } from "../tools.ts";

const TOOLS: Tools = {
  ...SHARED,
  background_process: (args) => (args.action === "start" || args.command ? runs(args, "workdir") : undefined),
};

export const kilo: Agent = {
  ...opencode,
  title: "Kilo",
  read: (input, platform) => readVersion1(TOOLS, "Kilo", input, platform),
  honoursAllow: () => false,
};
