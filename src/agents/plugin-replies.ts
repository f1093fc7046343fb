import type { Agent } from "./protocol.ts";

/** What our plugins for opencode, Kilo and pi read. Silence is a reply too, so that a hook that says nothing blocks. */
export const PLUGIN_REPLIES: Pick<Agent, "eventOf" | "reply" | "silence" | "noticeKey"> = {
  eventOf: () => "tool",
  reply: ({ kind, reason }) => ({ decision: kind, reason }),
  silence: { decision: "none" },
  noticeKey: "notice",
};
