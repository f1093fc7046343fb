import { at, type Transcript } from "../transcript.ts";

export const transcript: Transcript = {
  folder: "session-state",
  files: /\.jsonl$/,
  recognises: ({ type }) => type === "session.start" || type === "tool.execution_start",
  cwdIn: ({ data }) => at(data, "context", "cwd"),
  reader:
    () =>
    ({ type, id, data }) =>
      type === "tool.execution_start" ? [{ id: [id], name: at(data, "toolName"), args: at(data, "arguments") }] : [],
};
