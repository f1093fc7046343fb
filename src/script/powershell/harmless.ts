// The expressions that start nothing and change nothing outside the script. All others keep it from being allowed.
import { quoted } from "../../base/show.ts";
import { names } from "../../base/words.ts";
import { hasForeignCase, isAutomatic, variableKey } from "./names.ts";
import { literalOf, type Node, type NodeOf } from "./tree.ts";
import { isText, itemsOf, type Value } from "./values.ts";

/** To convert to another type can run its constructor: `[IO.StreamWriter]"a"` empties that file. */
const PLAIN_TYPES =
  names(`string char bool byte int int32 int64 long double decimal float datetime timespan version guid
  regex array object hashtable ordered pscustomobject psobject void`);

export const TEXT_METHODS = names(`tostring trim trimstart trimend substring tolower toupper tolowerinvariant
  toupperinvariant padleft padright split`);
/** No common type has a method of such a name that does more than compute. */
const PURE_METHODS = names(`startswith endswith contains containskey indexof lastindexof equals compareto tochararray
  gettype getenumerator adddays addhours addminutes addseconds touniversaltime`);
/** A file's `Replace` overwrites another file. */
export const METHODS_OF_TEXT = names("replace insert remove");
const PURE_STATIC =
  /^(?:math::(?:min|max|abs|round|floor|ceiling)|string::(?:join|format|isnullorempty|isnullorwhitespace)|regex::(?:escape|match|matches|ismatch)|text\.utf8encoding::new|guid::newguid|io\.path::(?:combine|get(?:temppath|randomfilename|filename\w*|extension|directoryname)))$/;

/** They change only how errors, progress and text are shown. */
const PLAIN_SETTINGS =
  names(`null args input matches lastexitcode outputencoding erroractionpreference progresspreference
  warningpreference verbosepreference informationpreference formatenumerationlimit psnativecommanduseerroractionpreference`);

/** `ForEach-Object NAME` calls a method if there is one of that name, and no common type has one of these. */
const PROPERTIES = names(`name fullname basename extension directoryname length path filename line linenumber matches
  groups value key count id processname source version lastwritetime`);

export const isPlainType = (name: string): boolean => PLAIN_TYPES.has(name.replace(/\[\]$/, ""));

export const isPlainMember = (name: string): boolean =>
  [PROPERTIES, TEXT_METHODS, PURE_METHODS].some((each) => each.has(name.toLowerCase()));

/** `env:` aside, a variable with a drive in its name is an item of that drive: a file, a function or an alias. */
export const isItem = (name: string): boolean => variableKey(name).includes(":");

export function isPlainVariable(name: string): boolean {
  const key = variableKey(name);
  return (
    !isItem(name) && !hasForeignCase(name) && !/^private:/i.test(name) && (!isAutomatic(key) || PLAIN_SETTINGS.has(key))
  );
}

/** `type::name`, for the first member after a type. */
export function staticNameOf({ target, accesses: [first] }: NodeOf<"Path">): string | undefined {
  const name = target.type === "Type" && first?.type === "Member" && first.isStatic ? literalOf(first.name) : undefined;
  return name === undefined || target.type !== "Type" ? undefined : `${target.name}::${name.toLowerCase()}`;
}

export const isEncodingSetting = (target: Node): boolean =>
  target.type === "Path" &&
  target.accesses.length === 1 &&
  /^console::(?:out|in)putencoding$/.test(staticNameOf(target) ?? "");

/** `receivers` gives all that the method may be called on. */
export function problemOfCall(
  path: NodeOf<"Path">,
  call: NodeOf<"Member">,
  receivers: () => readonly Value[],
): string | undefined {
  const written = literalOf(call.name);
  const name = written?.toLowerCase() ?? "";
  const isPure = call.isStatic
    ? call === path.accesses[0] && PURE_STATIC.test(staticNameOf(path) ?? "")
    : TEXT_METHODS.has(name) ||
      PURE_METHODS.has(name) ||
      (/^(?:where|foreach)$/.test(name) && call.arguments?.[0]?.type === "Block") ||
      (METHODS_OF_TEXT.has(name) && receivers().every((value) => isText(value) && itemsOf(value).length > 0));
  return isPure
    ? undefined
    : `the script calls ${written === undefined ? "a method that is not known" : `the method ${quoted(written)}`}`;
}

export const problemOfCast = ({ to }: NodeOf<"Cast">): string | undefined =>
  isPlainType(to.name) && !to.arguments
    ? undefined
    : `the script converts to ${quoted(`[${to.name}]`)}, which can run its code`;
