// The readers that only PowerShell and cmd need. The command line keeps them in a bundle of their own.
export { readCmd } from "./cmd/read.ts";
export { readPowerShell } from "./powershell/read.ts";
