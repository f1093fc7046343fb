import { at, objectsIn, type Transcript } from "../transcript.ts";

export const transcript: Transcript = {
  folder: "projects",
  files: /\/chats\/.*\.jsonl$/,
  recognises: (record) => "sessionId" in record && at(record, "message", "parts") !== undefined,
  cwdIn: ({ cwd }) => cwd,
  reader: () => (record) =>
    objectsIn(objectsIn(at(record, "message", "parts")).map(({ functionCall }) => functionCall)).map(
      ({ id, name, args }) => ({ id: [record.uuid, id], name, args }),
    ),
};
