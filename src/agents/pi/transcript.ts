import { at, objectsIn, type Transcript } from "../transcript.ts";

export const transcript: Transcript = {
  folder: "sessions",
  files: /\.jsonl$/,
  recognises: (record) => record.type === "session" && "cwd" in record,
  cwdIn: ({ cwd }) => cwd,
  reader: () => (record) =>
    objectsIn(at(record, "message", "content")).flatMap(({ type, id, name, arguments: args }) =>
      type === "toolCall" ? { id: [record.id, id], name, args } : [],
    ),
  hookInput: ({ name, args }, cwd) => ({ event: { toolName: name, input: args }, context: { cwd } }),
};
