import { parseObject } from "../protocol.ts";
import { type Transcript, toolUsesIn } from "../transcript.ts";

export const transcript: Transcript = {
  folder: "data/sessions",
  files: /\.messages\.json$/,
  recognises: (record) => ("messages" in record && "origin" in record) || ("role" in record && "ts" in record),
  cwdIn: () => undefined,
  beside: {
    fileFor: (file) => file.replace(/\.messages\.json$/, ".json"),
    cwdIn: (text) => parseObject(text, "the session").cwd,
  },
  reader: () => (message) => toolUsesIn(message, message.id),
  hookInput: ({ name, args }, cwd) => ({ workspaceRoots: [cwd], tool_call: { name, input: args } }),
};
