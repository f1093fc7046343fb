// Times processes for timing.js. To fork takes longer the larger the parent is, which would flatter every ratio, so this
// runs as a small process of its own. It reads `{ calls, rounds }`, and prints the nanoseconds of each round.
import { readFileSync } from "node:fs";
import { runProcess } from "./timing.js";

const { calls, rounds } = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(Array.from({ length: rounds }, () => calls.map((call) => runProcess(...call).nanoseconds))));
