// Random Starlark expressions, mostly well typed. They stay clear of the accidents listed in docs/reference/language.md.
import fc from "fast-check";

const pick = fc.constantFrom;
/** Fills each `$` of one of the templates from the generators that follow it. */
const form = (templates, ...parts) =>
  fc
    .tuple(pick(...templates.split(" ; ")), ...parts)
    .map(([template, ...values]) => template.replace(/\$/g, () => values.shift()));

const small = fc.integer({ min: -4, max: 7 }).map(String);
const texts = [
  "",
  "a",
  "b",
  "ab",
  "a b",
  " a  b ",
  "aXbXa",
  "A,b,,C",
  "é",
  "ß",
  "😀a",
  "Σας",
  "a\\nb\\r\\nc\\r",
  "12",
  "-0x1f",
  "1e3",
  "Ab Cd",
  "\\t",
  "ǆ",
  "a1b",
];
const text = pick(...texts.map((value) => `"${value}"`), `'q"'`, String.raw`r"\d\""`, String.raw`"\x7f\u200b\101"`);

export const { any: expression } = fc.letrec((tie) => {
  const [int, float, string, list, dict, any, bool] = ["int", "float", "string", "list", "dict", "any", "bool"].map(
    tie,
  );
  const oneOf = (...options) =>
    fc.oneof({ maxDepth: 3, depthSize: "medium", depthIdentifier: "expression" }, ...options);
  return {
    int: oneOf(
      fc.oneof(small, pick("0x10", "0o17", "0b11", "123456789012345678901234567890")),
      form(
        "($ + $) ; ($ - $) ; ($ * $) ; ($ // $) ; ($ % $) ; ($ & $) ; ($ | $) ; ($ ^ $) ; min($, $) ; max([$, $])",
        int,
        int,
      ),
      form("($ << $) ; ($ >> $)", int, small),
      form("($ + $ * $) ; ($ - $ - $) ; ($ | $ & $) ; ($ ^ $ + $) ; ($ * $ % $)", int, int, int),
      form("len($) ; hash($) ; int($) ; int($, 16) ; int($, base=0) ; ord($)", string),
      form("abs($) ; (~$) ; (-$)", int),
      form("$.find($) ; $.rfind($) ; $.count($) ; $.index($) ; $.rindex($)", string, text),
      form("$.find($, $) ; $.rfind($, $) ; $.count($, $)", string, text, small),
      form("$.find($, $, $) ; $.rfind($, $, $) ; $.count($, $, $)", string, text, small, small),
      form("$.index($)", list, any),
    ),
    float: oneOf(
      pick("0.0", "1.5", "-2.25", ".5", "1e6", "1234567.0", "1.5e-7", "0.0001", "3.", 'float("nan")', 'float("-inf")'),
      form("($ + $) ; ($ * $) ; ($ / $) ; ($ // $) ; ($ % $)", float, fc.oneof(float, small)),
      form("($ / $)", small, small),
      form("float($)", fc.oneof(string, small)),
    ),
    string: oneOf(
      text,
      form("$.upper() ; $.lower() ; $.title() ; $.capitalize() ; $.strip() ; $.lstrip() ; $.rstrip()", string),
      form("($ + $) ; $.strip($) ; $.lstrip($) ; $.rstrip($) ; $.removeprefix($) ; $.removesuffix($)", string, text),
      form("$.replace($, $) ; $.replace($, $, 1) ; $.replace($, $, 2)", string, text, text),
      form("$[$] ; $[$:] ; $[:$] ; $[::$] ; ($ * $)", string, small),
      form("$[$:$:$] ; $[$:$]", string, small, small, small),
      form("$.join($)", text, list),
      form(
        'str($) ; repr($) ; type($) ; ("%s|" % ($,)) ; ("%r" % ($,)) ; "<{}>".format($) ; "{x!r}{{".format(x=$) ; f"a{ $ }" ; f"{ $!r}}}"',
        any,
      ),
      form(
        '("%d" % $) ; ("%x" % $) ; ("%o" % $) ; ("%X" % $) ; ("%f" % $) ; ("%e" % $) ; ("%g" % $) ; ("%G" % $) ; ("%E" % $)',
        fc.oneof(small, float),
      ),
    ),
    list: oneOf(
      pick("[]", "[1, 2, 3]", '["b", "a", "c"]', "[3, 1.0, 2, 1]", '[("a", 1), ("b", 2)]', "[[1], [0, 5]]"),
      form("[$, $]", any, any),
      form(
        "$.split() ; $.rsplit() ; $.splitlines() ; $.splitlines(True) ; list($.elems()) ; list($.codepoints()) ; list(bytes($).elems())",
        string,
      ),
      form(
        "$.split($) ; $.rsplit($) ; $.split($, 1) ; $.rsplit($, 1) ; list($.partition($)) ; list($.rpartition($))",
        string,
        text,
      ),
      form("$.split(None, $) ; $.rsplit(None, $)", string, small),
      form(
        "sorted($) ; sorted($, reverse=True) ; sorted($, key=str) ; reversed($) ; enumerate($) ; [x for x in $ if x] ; [[y, x] for x, y in $]",
        list,
      ),
      form("($ + $) ; zip($, $) ; [(x, y) for x in $ for y in $]", list, list),
      form("$[$:$:$] ; $[$:$] ; $[$::$] ; ($ * $)", list, small, small, small),
      form("list(range($, $, $)) ; list(range($, $)[::$]) ; list(range($)[$:$])", small, small, small),
      form("$.items() ; $.keys() ; $.values()", dict),
    ),
    dict: oneOf(
      pick("{}", '{"a": 1, "b": 2}', '{1: "x", (1, 2): None}', '{"__proto__": 1}'),
      form("{$: $} ; {$: 1, $: 2} ; dict(a=$, b=$)", any, any),
      form("($ | $)", dict, dict),
      form("dict($) ; {x: 1 for x in $}", list),
    ),
    bool: oneOf(
      pick("True", "False"),
      form("($ == $) ; ($ != $) ; ($ < $) ; ($ >= $) ; ($ in $) ; ($ not in $)", any, any),
      form(
        "($ < $) ; ($ in $) ; $.startswith($) ; $.endswith($) ; $.startswith($, 1) ; $.endswith(($,), 0, -1)",
        string,
        string,
      ),
      form("$.isalnum() ; $.isalpha() ; $.isdigit() ; $.islower() ; $.isupper() ; $.isspace() ; $.istitle()", string),
      form("bool($) ; (not $) ; any($) ; all($)", any),
    ),
    any: oneOf(
      fc.oneof(small, text, pick("None", "()", "(1,)", "range(3)", "len")),
      int,
      float,
      string,
      list,
      dict,
      bool,
      form("($ and $) ; ($ or $) ; ($, $) ; (lambda x, y=$: [x, y])($) ; ($ + $) ; $[$]", any, any),
      form("($ if $ else $) ; ($ or $ and $)", any, any, any),
      form("$.get($) ; $.pop($) ; $.pop($, 0) ; $.setdefault($) ; $.popitem()", dict, any),
      form("$.pop($) ; $.pop() ; min($) ; max($, key=repr) ; tuple($)", list, small),
    ),
  };
});
