// Compiling its bundles is most of a hook call's time, so the build saves their bytecode, for one version of Node on
// one platform. V8 trusts bytecode blindly: damaged, it kills the process, and of the source it checks only the length.
//
// So the file holds the bytecode, the source and the bytecode again, and is ignored unless the two copies are equal and
// the source is the bundle's. One stretch of damage cannot reach both copies and spare the source. A checksum would be
// smaller, but to load zlib or crypto, or to compute one here, takes much of the time that the bytecode saves.
const { readFileSync } = require("node:fs");
const { Script } = require("node:vm");

const pathFor = (filename) => `${filename}.${process.version}-${process.platform}-${process.arch}.bytecode`;
const [OPENING, CLOSING] = ["(function(module,exports,require,__dirname){", "\n})"].map((text) => Buffer.from(text));
/** Joined as bytes, since a second copy as a string is enough to start a garbage collection. */
const wrapped = (source) => Buffer.concat([OPENING, source, CLOSING]).toString();

function savedBytecode(filename, source) {
  try {
    const saved = readFileSync(pathFor(filename));
    const bytecode = saved.subarray(0, (saved.length - source.length) / 2);
    const [middle, copy] = [saved.subarray(bytecode.length, -bytecode.length), saved.subarray(-bytecode.length)];
    return middle.equals(source) && copy.equals(bytecode) ? bytecode : undefined;
  } catch {
    return undefined;
  }
}

exports.pathFor = pathFor;

/** A `require` that loads the bundles in `folder` itself, and leaves all else to `requireOther`. */
exports.cachedRequire = (requireOther, folder, onLoad, bundles = new Map()) =>
  function requireBundle(id) {
    if (!id.startsWith("./")) return requireOther(id);
    if (!bundles.has(id)) {
      const filename = folder + id.slice(1);
      const source = readFileSync(filename);
      const script = new Script(wrapped(source), { filename, cachedData: savedBytecode(filename, source) });
      const bundle = { exports: {} };
      script.runInThisContext()(bundle, bundle.exports, requireBundle, folder);
      bundles.set(id, bundle.exports);
      onLoad?.({ filename, source, script });
    }
    return bundles.get(id);
  };
