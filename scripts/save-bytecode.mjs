// Saves the bytecode of each bundle for cached-require.cjs. A process of its own, because it changes V8's flags.
import { readFileSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

for (const filename of process.argv.slice(2)) {
  const source = `(function(module,exports,require,__dirname){${readFileSync(filename, "utf8")}\n})`;
  setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename });
  // The bytecode is marked with the flags in force when it is saved.
  setFlagsFromString("--lazy");
  writeFileSync(
    `${filename}.${process.version}-${process.platform}-${process.arch}.bytecode`,
    script.createCachedData(),
  );
}
