// Put at the top of the command line's entry. Compiling a bundle is most of a hook call's time, so each is loaded with
// the bytecode that the build saved. It is for one version of Node on one platform, and may crash any other.
// biome-ignore lint/suspicious/noGlobalAssign: in CommonJS this is a parameter of the module
require = ((requireOther, bundles) =>
  function requireBundle(id) {
    if (!id.startsWith("./")) return requireOther(id);
    if (!bundles.has(id)) {
      const { existsSync, readFileSync } = requireOther("node:fs");
      const filename = __dirname + id.slice(1);
      const bytecode = `${filename}.${process.version}-${process.platform}-${process.arch}.bytecode`;
      const source = `(function(module,exports,require,__dirname){${readFileSync(filename, "utf8")}\n})`;
      const script = new (requireOther("node:vm").Script)(source, {
        filename,
        cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
      });
      const bundle = { exports: {} };
      script.runInThisContext()(bundle, bundle.exports, requireBundle, __dirname);
      bundles.set(id, bundle.exports);
    }
    return bundles.get(id);
  })(require, new Map());
