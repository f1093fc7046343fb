export { approve } from "./approve.ts";
export type { ApprovalRequest, Verdict } from "./request.ts";
