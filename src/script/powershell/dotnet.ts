// The methods of .NET that do what some cmdlet does. Restrictions hold for such a call as they do for that cmdlet.

import { noteEnvironment } from "../windows-variables.ts";
import { knownWord, knownWords, type Word } from "../word.ts";
import { type Script, underEveryValue } from "./evaluate.ts";
import { staticNameOf } from "./harmless.ts";
import { propertyOf } from "./outputs.ts";
import { emit, type Point } from "./steps.ts";
import { literalOf, type NodeOf } from "./tree.ts";
import { itemsOf, textValue, type Value } from "./values.ts";
import { asOperands, namedWord } from "./words.ts";

/** A method, the cmdlet with its switches, and the parameters that the method's arguments are. */
const LIKES: readonly [method: RegExp, command: string, parameters: string][] = [
  [/^io\.file::delete$/, "Remove-Item", "-Path"],
  [/^io\.directory::delete$/, "Remove-Item -Recurse", "-Path"],
  [/^io\.file::(?:read\w+|open(?:read|text))$|^io\.streamreader::new$/, "Get-Content", "-Path"],
  [/^io\.file::(?:write\w+|append\w+|create\w*|openwrite)$|^io\.streamwriter::new$/, "Set-Content", "-Path -Value"],
  [/^io\.file::copy$/, "Copy-Item", "-Path -Destination"],
  [/^io\.(?:file|directory)::move$/, "Move-Item", "-Path -Destination"],
  [/^diagnostics\.process::start$/, "Start-Process", "-FilePath -ArgumentList"],
  [/^scriptblock::create$|^(?:invokescript|newscriptblock|addscript)$/, "Invoke-Expression", "-Command"],
  [/^downloadstring$|^downloaddata$/, "Invoke-WebRequest", "-Uri"],
  [/^downloadfile$/, "Invoke-WebRequest", "-Uri -OutFile"],
];

/** `method` is in lower case, with `type::` before it if it is static. `args` gives each argument with its text. */
function cmdletLike(
  method: string,
  args: () => readonly [Value, string][],
): { builtin: string; words: Word[] } | undefined {
  const [, command, parameters = ""] = LIKES.find(([pattern]) => pattern.test(method)) ?? [];
  if (command === undefined) return undefined;
  const values = args();
  const [name = "", ...switches] = command.split(" ");
  const named = parameters.split(" ").flatMap((parameter, at) => {
    const [value, text = ""] = values[at] ?? [];
    return value ? namedWord(`${parameter}:`, asOperands(value, { text, spelled: text }), text) : [];
  });
  // Without its second argument, only an empty folder is deleted.
  const given = knownWords(values.length > 1 ? switches : []).map((word) => ({ ...word, text: "" }));
  return {
    builtin: name.toLowerCase(),
    words: [knownWord(name, method.replace(/^.*(?=::)/, "[$&]")), ...given, ...named],
  };
}

/** For a call that is not harmless. */
export function noteCall(path: NodeOf<"Path">, call: NodeOf<"Member">, script: Script, point: Point): void {
  const method =
    (call === path.accesses[0] ? staticNameOf(path) : undefined) ?? literalOf(call.name)?.toLowerCase() ?? "";
  const args = call.arguments ?? [];
  const [name, , scope] = args;
  const [, verb] = /^environment::([gs]et)environmentvariables?$/.exec(method) ?? [];
  if (verb)
    noteEnvironment(
      verb === "get" ? "read" : "set",
      name && literalOf(name),
      script.session,
      script.launch,
      point.span,
    );
  // For the user or the machine, it is kept in the registry.
  if (verb === "set" && scope && !/process/i.test(script.text.slice(scope.start, scope.end)))
    emit(script, point, {
      redirections: [{ access: "write", target: textValue("HKCU:/Environment"), isOutput: false }],
    });
  underEveryValue(script, point.state, (each) => {
    const given = (): [Value, string][] => args.map((argument) => [each.valueOf(argument), each.sourceOf(argument)]);
    // A listed file's own `Delete` is the static one with its path.
    const own = method === "delete" ? each.pathValue(path, path.accesses.indexOf(call)) : undefined;
    const like =
      own && itemsOf(own).some(({ kind }) => kind === "file")
        ? cmdletLike("io.directory::delete", () => [
            [propertyOf(own, "FullName"), each.sourceOf(path.target)],
            ...given(),
          ])
        : cmdletLike(method, given);
    if (like) emit(script, point, { ...like, isAside: true });
  });
}

/** A process's `StartInfo` holds a copy of the environment. */
export function noteProperties({ accesses }: NodeOf<"Path">, { session, launch }: Script, { span }: Point): void {
  const names = accesses.flatMap((access) => (access.type === "Member" && literalOf(access.name)) || []);
  if (names.some((name) => /^environment(?:variables)?$/i.test(name)))
    noteEnvironment("read", undefined, session, launch, span);
}
