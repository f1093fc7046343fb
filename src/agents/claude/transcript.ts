import { at, type Transcript, toolUsesIn } from "../transcript.ts";

export const transcript: Transcript = {
  folder: "projects",
  files: /\.jsonl$/,
  recognises: (record) => "sessionId" in record && at(record, "message", "content") !== undefined,
  cwdIn: ({ cwd }) => cwd,
  // A resumed session copies the earlier records, with their ids, into a new file.
  reader: () => (record) =>
    record.type === "assistant" ? toolUsesIn(record.message, at(record, "message", "id")) : [],
};
