// PowerShell 5.1 and 7. It gives the nodes of src/script/powershell/tree.ts.
//
// The language has two modes. The first character of a pipeline says whether it starts with an expression or a
// command, and among a command's arguments, that of each says whether it is a value or a bare word:
//
//   $n = 1 + 2          an expression
//   look 1+2 $n.Length  a command with the word `1+2` and a value
//   look $n/a "b"c      a word with a variable in it; then two words, since a quote that opens a word also ends it
//
// Parsing is linear because no choice is undone once a bracket has opened: what cannot go on from there is an error.
// That costs only a prompt, so rare syntax is left out. What must never happen is a reading other than PowerShell's.
{{
const ESCAPES = { 0: "\0", a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const plain = (operator) => operator.toLowerCase().replace(/[\u2013-\u2015]/g, "-");
const operandsIn = (first, rest) => [first, ...rest.map(([, operand]) => operand)];
const operatorsIn = (rest) => rest.map(([operator]) => operator);
const present = (nodes) => nodes.filter((each) => each !== null);

function joinedParts(parts, joined = []) {
  for (const part of parts) {
    if (Array.isArray(part)) joinedParts(part, joined);
    else if (typeof part === "string" && typeof joined.at(-1) === "string") joined[joined.length - 1] += part;
    else joined.push(part);
  }
  return joined;
}
}}

{
let depth = 0;

function node(type, fields) {
  options.onNode(depth);
  const { start, end } = range();
  return Object.assign({ type, start, end }, fields);
}

const textOf = (parts, isBare = false) => node("Text", { parts: joinedParts(parts), isBare });
const declaration = (what, parts) => node("Declaration", { what, parts: present(parts.flat(2)) });
const refuse = (problem, at = offset()) => options.refuse(problem, at);
const operationOf = (first, rest) =>
  rest.length > 0 ? node("Operation", { operands: operandsIn(first, rest), operators: operatorsIn(rest) }) : first;
const withAccesses = (target, accesses) => (accesses.length > 0 ? node("Path", { target, accesses }) : target);

// Inside a word or a string, PowerShell finds the end of `$(` by counting brackets, and halves doubled quotes on the way.
function checkEmbedded(source, isInHereString) {
  options.onText(source.length);
  let [open, end] = [0, 0];
  for (const { 0: bracket, index } of source.matchAll(/[()]/g)) {
    open += bracket === "(" ? 1 : -1;
    end = index + 1;
    if (open === 0) break;
  }
  if (open !== 0 || end < source.length) refuse("a quoted bracket in this `$(` does not pair up");
  if (!isInHereString && /[`"\u201c-\u201e]["\u201c-\u201e]/.test(source)) refuse("this `$(` holds an escaped quote");
}
}

Script = body:Body (!. / Unexpected) { return body; }

// Statements

Body = Gap header:(@Parameters Gap)? named:(@NamedBlock Gap)* statements:Statements {
  return header || named.length > 0 ? node("Statements", { body: present([header, ...named, statements]) }) : statements;
}

// The look ahead keeps a script that opens with a cast from being parsed twice.
Parameters = &(("[" ([^[\]] / "[" [^[\]]* "]")* "]" __)* "param"i WordEnd) attributes:(@Type __)* "param"i WordEnd __
  list:ParameterList { return declaration("parameters", [attributes, list]); }

ParameterList = "(" In __ list:Parameter|.., __ "," __| __ CloseParen { return list; }

Parameter = attributes:(@Type __)* variable:Variable value:(__ "=" __ @(Element / Unexpected))? {
  return [...attributes, node("Assignment", { target: variable, operator: "param", value: value ?? variable })];
}

NamedBlock = ("begin"i / "process"i / "end"i / "clean"i / "dynamicparam"i) WordEnd __ body:Braces {
  return declaration("a named block", [body]);
}

Statements = Gap body:(@Statement Gap)* { return node("Statements", { body }); }

Statement
  = Compound
  / @statement:Simple (&StatementEnd / &{ return (statement.value ?? statement).isJob; } / _ Unexpected)

Simple = Jump / Pipelines

StatementEnd = _ ([\r\n;)}] / !.)

Braces = "{" In @Statements CloseBrace
DueBraces = __ @(Braces / Unexpected)
Condition = __ ("(" / Unexpected) In __ @(Pipelines / Unexpected) __ CloseParen

Compound = &[:A-Za-z] @(If / Labelled / Try / Trap / Function / Class / Enum / Using)

Labelled = (":" Name __)? @(Foreach / For / While / Do / Switch)

If = "if"i WordEnd first:Clause others:(__ "elseif"i WordEnd @Clause)* otherwise:(__ "else"i WordEnd @DueBraces)? {
  return node("If", { clauses: [first, ...others], otherwise: otherwise ?? undefined });
}

Clause = test:Condition body:DueBraces { return [test, body]; }

Foreach = "foreach"i WordEnd __ ("(" / Unexpected) In __ variable:(Variable / Unexpected)
  __ ("in"i WordEnd / Unexpected) __ source:(Pipelines / Unexpected) __ CloseParen body:DueBraces {
  return node("Foreach", { variable, source, body });
}

For = "for"i WordEnd __ ("(" / Unexpected) In __ first:Pipelines? _ ";"? __ test:Pipelines? _ ";"? __ next:Pipelines?
  __ CloseParen body:DueBraces {
  return node("Loop", { first: first ?? undefined, parts: present([test, body, next]) });
}

While = "while"i WordEnd parts:Clause { return node("Loop", { parts }); }

Do = "do"i WordEnd body:DueBraces __ (("while"i / "until"i) WordEnd / Unexpected) test:Condition {
  return node("Loop", { parts: [body, test] });
}

Switch = "switch"i WordEnd __ (Dash !"f"i Name _)* first:(SwitchFile / Condition) __ ("{" / Unexpected) In Gap
  cases:(@Argument @DueBraces Gap)* CloseBrace { return node("Switch", { first, parts: cases.flat() }); }

SwitchFile = Dash Name __ target:(Argument / Unexpected) { return node("Redirection", { operator: "<", target }); }

Try = "try"i WordEnd body:DueBraces catches:(__ "catch"i WordEnd (__ Type|1.., __ "," __|)? @DueBraces)*
  last:(__ "finally"i WordEnd @DueBraces)? { return node("Try", { body, handlers: present([...catches, last]) }); }

Trap = "trap"i WordEnd (__ Type)? body:DueBraces { return declaration("a trap", [body]); }

Function = ("function"i / "filter"i) WordEnd __ name:(BareWord / Unexpected) __ list:ParameterList?
  __ body:(Block / Unexpected) {
  return node("Function", { name: input.slice(name.start, name.end), parts: [...(list ?? []).flat(), body.body] });
}

Class = "class"i WordEnd __ (Name / Unexpected) [^{]* ("{" / Unexpected) In Gap members:(@Member Gap)* CloseBrace {
  return declaration("a class", members);
}

Member = attributes:(@Type __ / ("static"i / "hidden"i) Space __ { return null; })* parts:(Property / Method) {
  return [...attributes, ...parts];
}
Property = Variable value:(_ "=" __ @(Expression / Unexpected))? { return [value]; }
Method = Name _ list:(ParameterList / Unexpected) base:(__ ":" __ Name _ @Call)? __ body:(Block / Unexpected) {
  return [...list.flat(), ...(base ?? []), body.body];
}

Enum = "enum"i WordEnd __ (Name / Unexpected) [^{]* ("{" / Unexpected) In Gap
  values:(Name @(_ "=" _ @Expression)? Gap)* CloseBrace {
  return declaration("an enum", values);
}

Using = "using"i WordEnd parts:(_ @Argument)* { return declaration("`using`", parts); }

Jump
  = keyword:("return"i / "throw"i / "exit"i) WordEnd value:(_ @Pipelines)? {
    return node("Jump", { keyword: plain(keyword), value: value ?? undefined });
  }
  / keyword:("break"i / "continue"i) WordEnd value:(_ @(Label / Unary))? {
    return node("Jump", { keyword: plain(keyword), value: value ?? undefined });
  }

// Pipelines

Pipelines = first:Pipeline rest:(_ @("&&" / "||") __ @(Pipeline / Unexpected))* job:(_ "&")? {
  if (rest.length === 0 && !job) return first;
  return node("Chain", { pipelines: operandsIn(first, rest), operators: operatorsIn(rest), isJob: job !== null });
}

Pipeline = first:(&ExpressionStart @(FirstStage / Unexpected) / Command)
  rest:(Pipe __ @(!ExpressionStart @Command / Unexpected))* {
  return rest.length > 0 ? node("Pipeline", { stages: [first, ...rest] }) : first;
}

Pipe = _ (Newline _ (Newline _)*)? "|" !"|"

ExpressionStart = [$@({[,!+] / Dash / Quote / Number

FirstStage = value:Expression tail:(Assigned / (_ @Redirection)*) {
  if (!Array.isArray(tail)) return node("Assignment", { target: value, ...tail });
  return tail.length > 0 ? node("Redirected", { value, redirections: tail }) : value;
}

Assigned = _ operator:$(([+*/%] / Dash / "??")? "=") In __ value:(Compound / Simple / Unexpected) Out {
  return { operator: plain(operator), value };
}

Command = head:CommandName elements:(_ @CommandElement)* {
  const isDashes = ({ start, end }) => end - start === 2 && plain(input.slice(start, end)) === "--";
  const end = [head.name, ...elements].findIndex(isDashes);
  const late = end < 0 ? undefined : elements.slice(end).find(({ type, value }) => type === "Parameter" && value);
  if (late) refuse("`-name:` stands after `--`", late.start);
  return node("Command", {
    ...head,
    arguments: elements.filter(({ type }) => type !== "Redirection"),
    redirections: elements.filter(({ type }) => type === "Redirection"),
  });
}

CommandName
  = operator:("&" !"&" { return "&"; } / "." &(WordEnd / [$'"]) { return "."; }) _
    name:(!ParameterName !RedirectionStart @Argument / Unexpected) { return { operator, name }; }
  / !RedirectionStart !(":" NameCharacter) name:BareWord { return { operator: "", name }; }

CommandElement = Redirection / NamedArgument / Verbatim / ArgumentList

RedirectionStart = [1-6*]? ">"

Redirection
  = [2-6*] ">&1" { return node("Redirection", { operator: "&" }); }
  / operator:$([1-6*]? ">" ">"?) _ target:(!ParameterName @Argument / Unexpected) {
    return node("Redirection", { operator, target });
  }

NamedArgument
  = name:$(ParameterName ":") space:$_ value:(ArgumentList / Unexpected) {
    return node("Parameter", { name, value, isApart: space !== "" });
  }
  / name:$ParameterName { return node("Parameter", { name }); }

ParameterName = Dash ([A-Za-z_?] / ![0-9] NameCharacter) ParameterPart* !Quote
ParameterPart = !WordEnd !Quote [^.[:]

// What follows `--%` goes to the program as it stands.
Verbatim = "--%" WordEnd text:$(DoubleQuote (!DoubleQuote [^\r\n])* DoubleQuote? / !"&&" [^|\r\n])* {
  return node("Verbatim", { text });
}

ArgumentList = items:ListedArgument|1.., _ "," __| (_ "," Unexpected)? {
  return items.length > 1 ? node("List", { items }) : items[0];
}

// Where only a value can stand, PowerShell still cuts what looks like a parameter as it cuts one.
ListedArgument = &ParameterName !(Dash (NameCharacter / Dash)+ WordEnd) Unexpected / !RedirectionStart @Argument

Argument
  = "@" !"{" name:VariableName WordEnd { return node("Splat", { name }); }
  / ("@" !"{" VariableName ([.[=] / "::") / "$" [$?^] [.[=:] / Variable "::") Unexpected
  / (":" Name ([$`] / Quote) / Dash [A-Za-z_?] (![$`] ParameterPart)* [$`] ParameterPart* Quote) Unexpected
  / &ValueStart target:(Primary / Unexpected) accesses:(!(("." / "::") (Space / Newline / !.)) @Access)*
    ("?." Unexpected)? {
    return withAccesses(target, accesses);
  }
  / BareWord

ValueStart = Quote / [({] / [$@] "(" / "@" ("{" / Quote) / Variable (WordEnd / [.[]) / !"${" Variable "="

BareWord
  = letter:$("]" / "." &[$'"]) { return textOf([letter], true); }
  / ![#<>] parts:BarePart+ {
    const word = textOf(parts, true);
    return word.parts.length === 1 && word.parts[0] === "--%" ? refuse("`--%` stands in an odd place") : word;
  }

BarePart = $[^`$'"\u2018-\u201e&(),;{|}\t-\r \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+ / Escape
  / SingleQuoted / DoubleQuoted / Embedded / [$`]

// Expressions. Nothing that reads the tree needs the operators' precedence, but for that of the comma.

Expression = first:List rest:(_ @Operator __ @(List / Unexpected))* { return operationOf(first, rest); }

// Among a method's arguments, a comma is no operator.
Element = first:Unary rest:(_ @Operator __ @(Unary / Unexpected))* { return operationOf(first, rest); }

Operator = operator:$(Dash OperatorName !NameCharacter / ".."
  / ("??" / "+" !"+" / "*" !">" / [/%] / Dash !(Dash / [A-Za-z])) !"=" / "?" !"?" / ":" !":") {
    return plain(operator);
  }

OperatorName
  = [ci]i? ("eq"i / "ne"i / "ge"i / "gt"i / "le"i / "lt"i / "replace"i / "split"i
    / "not"i? ("like"i / "match"i / "contains"i / "in"i))
  / "in"i / "contains"i / "b"i? ("and"i / "or"i / "xor"i) / "join"i / "isnot"i / "is"i / "as"i / "shl"i / "shr"i / "f"i

List = items:Unary|1.., _ "," __| { return items.length > 1 ? node("List", { items }) : items[0]; }

Unary
  = operator:$(Dash ("not"i / "bnot"i / "join"i / [ci]i? "split"i) !NameCharacter / "++" / Dash Dash / "!" ![.0-9]
    / [+,] / Dash ![A-Za-z])
    In __ value:(Unary / Unexpected) Out { return node("Unary", { operator: plain(operator), value }); }
  / type:Type accesses:(!"[" @Access+)? In value:(&{ return accesses === null; } _ !"," @Unary)? Out {
    return value ? node("Cast", { to: type, value }) : withAccesses(type, accesses ?? []);
  }
  / target:(Primary / Number) accesses:Access* operator:(_ @$("++" / Dash Dash))? {
    const value = withAccesses(target, accesses);
    return operator ? node("Unary", { operator: plain(operator), value }) : value;
  }

Access = BlockComment* @(
    "?"? "[" In __ index:(Expression / Unexpected) __ ("]" / Unexpected) Out { return node("Index", { index }); }
  / operator:("::" / "?"? @"." !".") __ name:(!([0-9]+ ".") @Label / Primary / Unexpected) list:(Call
    / block:Block { return [block]; })? {
    return node("Member", { name, isStatic: operator === "::", arguments: list ?? undefined });
  })

Call = "(" In __ @Element|.., __ "," __| __ CloseParen

Primary
  = Variable
  / "(" In __ body:(Pipelines / Unexpected) __ CloseParen { return node("Group", { body, isList: false }); }
  / Subexpression
  / "@(" In body:Statements CloseParen { return node("Group", { body, isList: true }); }
  / "@{" In Gap entries:(@Entry Gap)* CloseBrace { return node("Table", { entries }); }
  / Block
  / parts:(SingleQuoted / DoubleQuoted / HereString) { return textOf([parts]); }

Subexpression = "$(" In body:Statements CloseParen { return node("Group", { body, isList: false }); }

Block = "{" In body:Body CloseBrace { return node("Block", { body }); }

Entry = key:(Number / Label / Unary) _ ("=" / Unexpected) __ value:(Statement / Unexpected) { return [key, value]; }

// A type, or an attribute with its arguments.
Type = "[" In _ name:$(TypeName / Unexpected) _
  list:("(" __ @AttributeArgument|.., __ "," __| __ (")" / Unexpected) _)? ("]" / Unexpected) Out {
  return node("Type", { name: name.toLowerCase().replace(/^system\./, ""), arguments: list ? present(list) : undefined });
}

TypeName = (NameCharacter / [.+`])+
  ("[" In _ (TypeName / "[" _ TypeName _ "]" / "")|.., _ "," _| _ ("]" / Unexpected) Out)*

AttributeArgument = Name @(_ "=" __ @(Element / Unexpected))? / Element

Variable = "$" name:VariableName { return node("Variable", { name }); }

VariableName
  = [$?^]
  / $(NameCharacter / "?" / ":" !":")+
  / "{" letters:([^}`{] / "`" @[^u0abefnrtv])+ "}" { return letters.join(""); }
  / "{" Unexpected

Number = ("0x"i [0-9a-f]i+ / "0b"i [01]+ / ([0-9]+ ("." !"." [0-9]*)? / "." [0-9]+) ("e"i ("+" / Dash)? [0-9]+)?)
  ("u"i [lsy]i? / [dlnsy]i)? ([kmgtp]i "b"i)? &(WordEnd / [!#%*+./<=>\]] / Dash) {
    return node("Number", { text: text() });
  }

Label = name:Name { return textOf([name]); }
Name = $NameCharacter+
// The classes of Unicode take milliseconds to load, so only a character beyond ASCII asks for them.
NameCharacter = [A-Za-z0-9_] / letter:[^\0-\x7f] &{ return /[\p{L}\p{Nd}]/u.test(letter); }

// Strings

SingleQuoted = SingleQuote parts:($[^'\u2018-\u201b]+ / SingleQuote @SingleQuote)* (SingleQuote
  / &{ refuse("this quote is never closed"); }) { return parts.join(""); }

DoubleQuoted = DoubleQuote parts:($[^"\u201c-\u201e`$]+ / DoubleQuote @DoubleQuote / Escape / Embedded / "$")*
  (DoubleQuote / &{ refuse("this quote is never closed"); }) { return parts.length > 0 ? parts : [""]; }

HereString
  = "@" SingleQuote Space* Newline SingleQuote "@" { return ""; }
  / "@" DoubleQuote Space* Newline DoubleQuote "@" { return ""; }
  / "@" SingleQuote Space* (Newline / Unexpected) text:$([^\r\n]+ / Newline !(SingleQuote "@"))*
    (Newline SingleQuote "@" / Unexpected) { return text; }
  / "@" DoubleQuote Space* (Newline / Unexpected) @HerePart* (Newline DoubleQuote "@" / Unexpected)

HerePart
  = $([^\r\n`$]+ / Newline !(DoubleQuote "@"))
  / !("`" Newline DoubleQuote "@") @Escape
  / value:Subexpression { checkEmbedded(text(), true); return value; }
  / Variable
  / "$"

Embedded = value:Subexpression { checkEmbedded(text(), false); return value; } / Variable

// Windows PowerShell has neither `e nor `u, and keeps their letters.
Escape
  = "`" ("e" / "u") { return node("Unknown", {}); }
  / "`" letter:. { return ESCAPES[letter] ?? letter; }

// Tokens

In = "" { options.onNode(++depth); }
Out = "" { depth--; }
CloseParen = (")" / Unexpected) Out
CloseBrace = ("}" / Unexpected) Out
// It never returns. The `.` tells Peggy that it cannot match nothing.
Unexpected = &{ refuse(offset() < input.length ? undefined : "the script ends too soon"); } .

WordEnd = &([&(),;{|}\r\n] / Space / !.)
Dash = [\-\u2013-\u2015]
SingleQuote = ['\u2018-\u201b]
DoubleQuote = ["\u201c-\u201e]
Quote = ['"\u2018-\u201e]
Space = [ \t\v\f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]
Newline = "\r\n" / [\r\n]
BlockComment = "<#" ([^#]+ / "#" !">")* ("#>" / &{ refuse("this comment is never closed"); })

_ = (Space / "`" (Newline / Space) / BlockComment / "#" [^\r\n]*)*
__ = _ (Newline _)*
Gap = _ ([\r\n;] _)*
