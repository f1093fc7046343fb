import { splitRoot } from "../../runtime/match/paths.ts";
import { trimEnd } from "../../runtime/text.ts";
import {
  type Agent,
  checkAddresses,
  fetchOf,
  hostOf,
  type Input,
  objectOf,
  optionalText,
  shellOn,
  textAt,
} from "../protocol.ts";

/** The request is free text, in which a sentence's punctuation may or may not belong to an address. */
function hostsIn(args: Input): string[] {
  const url = optionalText(args, "url");
  const prompt = url === undefined ? textAt(args, "prompt") : (optionalText(args, "prompt") ?? "");
  const addresses = [...new Set(prompt.match(/https?:[/\\]*[^\s/\\?#]+/gi))];
  checkAddresses(addresses.join(""));
  const readings = addresses.flatMap((address) => [
    address,
    trimEnd(address, /[^\w]/),
    address.split(/[,;"'<>()`]/)[0]!,
  ]);
  return [...(url === undefined ? [] : fetchOf(url).hosts), ...readings.flatMap((address) => hostOf(address) ?? [])];
}

export const gemini: Agent = {
  title: "Gemini CLI",
  eventOf: ({ hook_event_name: name }) => (typeof name !== "string" || name === "BeforeTool" ? "tool" : undefined),
  read(input, platform) {
    const tool = textAt(input, "tool_name");
    if (tool !== "run_shell_command" && tool !== "web_fetch") return undefined;
    const args = objectOf(input.tool_input, "`tool_input`");
    const [cwd, folder] = [optionalText(input, "cwd"), optionalText(args, "dir_path")];
    const call = {
      shell: shellOn(platform),
      // The model chooses `dir_path`, and so must not choose the project with it.
      project: cwd,
      cwd: !folder ? cwd : splitRoot(folder, platform)[0] ? folder : cwd && `${cwd}/${folder}`,
    };
    return tool === "web_fetch"
      ? { ...call, hosts: hostsIn(args) }
      : { ...call, script: textAt(args, "command"), hosts: [] };
  },
  honoursAllow: () => false,
  reply: ({ kind, reason }) =>
    kind === "ask" ? { decision: kind, systemMessage: reason } : { decision: kind, reason },
  silence: {},
};
