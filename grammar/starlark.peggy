// The syntax of Starlark, over tokens. src/starlark/lexer.ts deals with indentation and quoting and hands this parser
// a string with one character for each token, so `offset()` is a token's number. `options.tree` builds the nodes that
// need checking; the node shapes are in src/starlark/syntax.ts.
//
// Apart from the short cuts, no alternative parses what an earlier one has, so the parser runs in linear time without a cache.

{
  const { tree } = options;
  const { starts, ends, values } = options.tokens;
  const start = () => starts[offset()];
  const compact = (list) => list.slice(); // An array that grew by `push` holds room for 17 items.
  const end = () => ends[range().end - 1];
}

File = lines:Line* { return lines.flat(); }

// Statements

Line = PlainCall / LiteralCall / SimpleLine / Def / If / For

Block
  = ":" @SimpleLine
  / ":" NEWLINE INDENT lines:Line+ DEDENT { return lines.flat(); }

Def = DEF target:Name "(" parameters:TypedParameters ")" result:(ARROW @Test)? body:Block {
  return { kind: "def", at: start(), target, definition: tree.definition(target.name, parameters, result, body) };
}

If = IF first:Branch others:(ELIF @Branch)* otherwise:(ELSE @Block)? {
  return { kind: "if", at: start(), branches: [first, ...others], otherwise: otherwise ?? [] };
}

Branch = condition:Test body:Block { return { condition, body }; }

For = FOR target:LoopTarget IN iterable:Test body:Block { return { kind: "for", at: start(), target, iterable, body }; }

SimpleLine = @Simple|1.., ";"| ";"? NEWLINE

Simple
  = left:Tests type:(":" @Test)? right:Assigned? { return tree.simpleStatement(start(), end(), left, type, right); }
  / RETURN value:Tests? { return { kind: "return", at: start(), value }; }
  / JUMP { return { kind: values[offset()], at: start() }; }
  / LOAD "(" Arguments ")" { return { kind: "load", at: start() }; }

Assigned = ("=" / AUGMENTED) value:Tests { return { operator: values[offset()], value }; }

LoopTarget = items:Postfix|1.., ","| { return tree.target(tree.sequence(start(), items)); }

// Parameters and arguments

TypedParameters = parameters:(@TypedParameter|1.., ","| ","?)? { return parameters ?? []; }

TypedParameter = stars:Stars? name:Name? &{ return stars || name; } type:(":" @Test)? fallback:("=" @Test)? {
  return { at: start(), stars: stars ?? 0, name, type, fallback };
}

Parameters = parameters:(@Parameter|1.., ","| ","?)? { return parameters ?? []; }

Parameter = stars:Stars? name:Name? &{ return stars || name; } fallback:("=" @Test)? {
  return { at: start(), stars: stars ?? 0, name, type: null, fallback };
}

Stars
  = "*" { return 1; }
  / DOUBLE_STAR { return 2; }

Arguments = list:(@Argument|1.., ","| ","?)? { return tree.checkArguments(compact(list ?? [])); }

Argument
  = NAME "=" value:Test { return { at: start(), stars: 0, name: values[offset()], value }; }
  / stars:Stars? value:Test { return { at: start(), stars: stars ?? 0, name: null, value }; }

// Expressions

Tests = items:Test|1.., ","| { return tree.sequence(start(), items); }

Test
  = @(Literal / LiteralList) &[,)\]]
  / value:Logical tail:(IF @Logical ELSE @Test)? {
    return tail ? { kind: "conditional", at: start(), condition: tail[0], value, otherwise: tail[1] } : value;
  }
  / LAMBDA parameters:Parameters ":" value:Test {
    const body = [{ kind: "return", at: value.at, value }];
    return { kind: "lambda", at: start(), definition: tree.definition("lambda", parameters, null, body) };
  }

Logical = first:Negation rest:(LogicalOperator Negation)* { return tree.operations(first, rest); }

Negation
  = Binary
  / NOT operand:Negation { return { kind: "unary", at: start(), operator: "not", operand }; }

Binary = first:Unary rest:(BinaryOperator Unary)* { return tree.operations(first, rest); }

LogicalOperator = AND_OR { return { at: start(), text: values[offset()] }; }

BinaryOperator
  = ([-+*] / OPERATOR / IN) { return { at: start(), text: values[offset()] }; }
  / NOT IN { return { at: start(), text: "not in" }; }

Unary
  = Postfix
  / operator:[-+~] operand:Unary { return { kind: "unary", at: start(), operator, operand }; }

Postfix = operand:Operand suffixes:Suffix* {
  for (const suffix of suffixes) {
    suffix.at = start();
    suffix.object = operand;
    operand = suffix;
  }
  return operand;
}

Suffix
  = "(" list:Arguments ")" { return { kind: "call", at: 0, object: null, arguments: list, end: end() }; }
  / "." name:Name { return { kind: "attribute", at: 0, object: null, name: name.name }; }
  / "[" first:Test? tail:SubscriptTail? &{ return first || tail?.bounds; } "]" {
    return tail?.bounds
      ? { kind: "slice", at: 0, object: null, bounds: [first, ...tail.bounds] }
      : { kind: "index", at: 0, object: null, index: first, second: tail?.second ?? null };
  }

SubscriptTail
  = ":" stop:Test? step:(":" @Test?)? { return { bounds: [stop, step] }; }
  / "," second:Test { return { second }; }

Operand = Name / List / Literal / Parenthesized / Dict / FormatString

Name = NAME { return { kind: "name", at: start(), name: values[offset()], hops: -1, slot: -1 }; }

Literal = LITERAL { return { kind: "literal", at: start(), value: values[offset()] }; }

Parenthesized = "(" body:(Test|1.., ","| ","?)? ")" {
  const [items, comma] = body ?? [[]];
  return items.length === 1 && !comma ? items[0] : { kind: "tuple", at: start(), items };
}

List = "[" body:(Test|1.., ","| (Clauses / ","?))? "]" {
  const [items, clauses] = body ?? [[]];
  return Array.isArray(clauses) ? tree.comprehension(start(), items, clauses) : { kind: "list", at: start(), items: compact(items) };
}

Dict = "{" body:(Entry|1.., ","| (Clauses / ","?))? "}" {
  const [entries, clauses] = body ?? [[]];
  return Array.isArray(clauses) ? tree.comprehension(start(), entries, clauses) : { kind: "dict", at: start(), entries };
}

Entry = key:Test ":" value:Test { return { kind: "entry", at: start(), key, value }; }

Clauses = first:ForClause rest:(ForClause / IfClause)* { return [first, ...rest]; }

ForClause = FOR target:LoopTarget IN value:Logical { return { at: start(), target, value }; }

IfClause = IF value:Logical { return { at: start(), target: null, value }; }

FormatString = FORMAT_START parts:FormatPart* FORMAT_END { return { kind: "format", at: start(), parts }; }

FormatPart
  = value:Literal { return { value, repr: false }; }
  / "{" value:Test conversion:(CONVERSION { return values[offset()]; })? "}" { return { value, repr: conversion === "r" }; }

// Short cuts. Most of a rule file is calls with literal arguments, and these spare them the descent through the
// operators. Each gives the node that the long way would, and looks at most two brackets deep before it gives up.

PlainCall = PLAIN_CALL NEWLINE { return options.plainCall(values[offset()], start(), ends[offset()]); }

LiteralCall = object:Name "(" list:LiteralArgument|1.., ","| ","? ")" NEWLINE {
  const stop = ends[range().end - 2];
  const value = { kind: "call", at: object.at, object, arguments: tree.checkArguments(compact(list)), end: stop };
  return { kind: "expression", at: object.at, end: stop, value };
}

LiteralArgument = named:(NAME "=")? value:(Literal / LiteralList) {
  return { at: start(), stars: 0, name: named ? values[offset()] : null, value };
}

LiteralList = "[" items:(Literal / FlatList)|1.., ","| ","? "]" { return { kind: "list", at: start(), items: compact(items) }; }

FlatList = "[" items:Literal|1.., ","| ","? "]" { return { kind: "list", at: start(), items: compact(items) }; }

// Tokens. Punctuation stands for itself.

NAME = "n"
LITERAL = "k"
PLAIN_CALL = "S"
OPERATOR = "o"
AND_OR = "&"
AUGMENTED = "a"
DOUBLE_STAR = "P"
ARROW = "A"
DEF = "D"
LAMBDA = "L"
IF = "I"
ELIF = "J"
ELSE = "E"
FOR = "F"
IN = "N"
NOT = "X"
RETURN = "R"
JUMP = "B"
LOAD = "M"
FORMAT_START = "f"
FORMAT_END = "g"
CONVERSION = "c"
NEWLINE = "\n"
INDENT = ">"
DEDENT = "<"
