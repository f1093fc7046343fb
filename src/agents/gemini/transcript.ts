// A message is appended again whenever one of its calls changes state. Older versions keep one document of messages.
import { at, objectsIn, type Transcript } from "../transcript.ts";

export const transcript: Transcript = {
  folder: "tmp",
  files: /\/chats\/.*\.jsonl?$/,
  recognises: (record) => "projectHash" in record || record.type === "gemini",
  cwdIn: () => undefined,
  beside: {
    fileFor: (file) => file.replace(/[\\/]chats(?:[\\/][^\\/]+){1,2}$/, "/.project_root"),
    cwdIn: (text) => text.trim(),
  },
  reader: () => (record) =>
    [record, ...objectsIn(at(record, "$set", "messages"))].flatMap((message) =>
      objectsIn(message.toolCalls).map(({ id, name, args }) => ({ id: [message.id, id], name, args })),
    ),
};
