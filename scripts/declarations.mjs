// Writes one self-contained .d.ts for each entry point, holding its exports and the types that they mention.
import { writeFileSync } from "node:fs";
import { Node, Project } from "ts-morph";
import { flatten } from "./reachable.mjs";

export function writeDeclarations(project, entries) {
  const emitted = new Project({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    compilerOptions: { allowImportingTsExtensions: true },
  });
  for (const { filePath, text } of project.emitToMemory({ emitOnlyDtsFiles: true }).getFiles())
    emitted.createSourceFile(filePath, text);
  for (const [name, source] of Object.entries(entries)) {
    const path = project.getSourceFileOrThrow(source).getFilePath().replace(/\.ts$/, ".d.ts");
    const exports = [...emitted.getSourceFileOrThrow(path).getExportedDeclarations()].sort(([left], [right]) =>
      left < right ? -1 : 1,
    );
    const isType = (node) => Node.isInterfaceDeclaration(node) || Node.isTypeAliasDeclaration(node);
    const list = exports.map(([exported, [node]]) => `    ${isType(node) ? "type " : ""}${exported},\n`).join("");
    writeFileSync(`dist/${name}.d.ts`, `${flatten(exports.flatMap(([, nodes]) => nodes))}\nexport {\n${list}};\n`);
  }
}
