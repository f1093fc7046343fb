import { type Transcript, toolUsesIn } from "../transcript.ts";

export const transcript: Transcript = {
  folder: "sessions",
  files: /\.jsonl$/,
  recognises: ({ type }) => type === "session_start",
  cwdIn: ({ cwd }) => cwd,
  reader: () => (record) => toolUsesIn(record.message, record.id),
};
