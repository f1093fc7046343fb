import { family } from "./opencode.js";

export default {
  ...family("kilo"),
  name: "kilo",
  title: "Kilo",
  package: "@kilocode/cli",
  version: "7.7.7",
};
