// The methods of .NET that do what some cmdlet does. Restrictions hold for such a call as they do for that cmdlet.
import { knownWord, knownWords, type Word } from "../word.ts";
import type { Value } from "./values.ts";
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
export function cmdletLike(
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
