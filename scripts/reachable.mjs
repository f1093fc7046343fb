import { Node, SyntaxKind } from "ts-morph";

const statementOf = (node) =>
  node.getParent()?.getKind() === SyntaxKind.SourceFile ? node : node.getParent() && statementOf(node.getParent());

/**
 * The given declarations and all of ours that they refer to, as the text of one module with no imports.
 * What a statement needs stands before it.
 */
export function flatten(roots, separator = "\n") {
  const seen = new Set();
  const ordered = [];
  function visit(declaration) {
    const statement = statementOf(declaration);
    if (!statement || seen.has(statement) || statement.getSourceFile().isInNodeModules()) return;
    if (statement.getKind() === SyntaxKind.ImportDeclaration) return;
    seen.add(statement);
    for (const name of statement.getDescendantsOfKind(SyntaxKind.Identifier)) {
      const parent = name.getParent();
      const symbol =
        parent.getKind() === SyntaxKind.ShorthandPropertyAssignment ? parent.getValueSymbol() : name.getSymbol();
      for (const target of (symbol?.getAliasedSymbol() ?? symbol)?.getDeclarations() ?? []) {
        const isTopLevel =
          statementOf(target) === target ||
          (Node.isVariableDeclaration(target) && target.getVariableStatement() === statementOf(target));
        if (isTopLevel) visit(target);
      }
    }
    ordered.push(statement);
  }
  roots.forEach(visit);
  const names = ordered.map((statement) => (statement.getDeclarations?.()[0] ?? statement).getName());
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new Error(`two declarations named ${repeated} cannot share a module`);
  return ordered.map((statement) => statement.getText(true).replace(/^export /m, "")).join(separator);
}
