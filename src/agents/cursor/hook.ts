import { type Agent, type Input, optionalText } from "../protocol.ts";
import {
  deletes,
  edits,
  fetches,
  patternOf,
  reads,
  readTool,
  runs,
  searches,
  type Tool,
  type Tools,
  toolNamed,
  writes,
} from "../tools.ts";

const TOOLS: Tools = {
  Read: reads,
  Write: writes,
  StrReplace: edits,
  Delete: deletes,
  Grep: (args) => searches(args, "glob"),
  WebFetch: fetches,
};
/** For `preToolUse`. It leaves the shell to `beforeShellExecution`, the one event at which Cursor can ask. */
export const MATCHER: string = patternOf(TOOLS);

const runsShell: Tool = (args) => runs(args, "working_directory");

/** On Windows a root is written `/C:/a`. */
const rootsOf = ({ workspace_roots: roots }: Input): string[] =>
  (Array.isArray(roots) ? roots : []).flatMap((root) =>
    typeof root === "string" ? root.replace(/^\/(?=[a-z]:)/i, "") : [],
  );

export const cursor: Agent = {
  title: "Cursor",
  eventOf: ({ hook_event_name: name }) =>
    typeof name !== "string" || /^(?:beforeShellExecution|beforeReadFile|preToolUse)$/i.test(name) ? "tool" : undefined,
  read(input, platform) {
    const [name, given, roots] = [optionalText(input, "tool_name"), optionalText(input, "cwd"), rootsOf(input)];
    const project = roots.find((root) => `${given}/`.startsWith(`${root}/`)) ?? roots[0];
    const placed = (cannotAsk: string | undefined) => ({ cwd: given || project, project, cannotAsk });
    if (name !== undefined) {
      const tool = name === "Shell" || name === "Bash" ? runsShell : toolNamed(TOOLS, name);
      return readTool(tool, input.tool_input, placed("Cursor does not ask for a preToolUse hook"), platform);
    }
    return /^beforeReadFile$/i.test(optionalText(input, "hook_event_name") ?? "")
      ? readTool(reads, input, placed("Cursor does not ask before it reads a file"), platform)
      : readTool(
          runs,
          input,
          placed(input.sandbox === true ? "Cursor may not ask inside its sandbox" : undefined),
          platform,
        );
  },
  sample: (command, cwd) => ({ hook_event_name: "beforeShellExecution", command, cwd, workspace_roots: [cwd] }),
  honoursAllow: () => false,
  reply: ({ kind, reason }) => ({ permission: kind, user_message: reason, agent_message: reason }),
};
