// Generators of PowerShell. Those that are run name only the stubs `look` and `zap`, and paths in their scratch folder:
// no value is `..` or `/`.
import fc from "fast-check";

const pick = (...values) => fc.constantFrom(...values);
const listed = (text) => text.trim().split(/\s*\n\s*/);
const joined = (item, separator, minLength, maxLength) =>
  fc.array(item, { minLength, maxLength }).map((items) => items.join(separator));

/** One of the forms, with a value of `parts.X` in place of each `<X>`. */
function filled(forms, parts) {
  const oneForm = (form) =>
    fc
      .tuple(...form.split(/<([A-Z])>/).map((piece, at) => (at % 2 === 0 ? fc.constant(piece) : parts[piece])))
      .map((pieces) => pieces.join(""));
  return fc.oneof(...forms.map(oneForm));
}

const WORD_TOKENS = [
  ..."a b . , : = + * % ! ? [ ] 1 2 1e3 0x1 .5 1kb - -- --% -p -p: --q= # @ $ $v ${v} $v.Length $l @l $null 'q' \"q\" '' \"\"".split(
    " ",
  ),
  ...'\' " ` `n `" `$ \u2013 \u201c \u2018 \\ é <#c#> (1) $(1) @(1,2) "$v" "a$($v)" \'"\' "\'"'.split(" "),
  ...[" ", " ", " ", " ", " ", " ", " ", " ", "\t", "\u00a0", "`\n", "'a b'", '"a b\\"', "'a \"b c\"'", "@'\nq\n'@"],
];
const OTHER_TOKENS = [
  ..."look zap ; | & && ( ) { } (a) $(a) @(a) {a} $_ :: / [0] [int] .. > >> 2> 2>&1 < if else foreach return exit".split(
    " ",
  ),
  ...'break -eq -not -f ++ @{k=a} .m() .m(1) "$(a)" ~ ^ param end in $x= ?. ?? if(1){a} \u200b \ufeff'.split(" "),
  ...["\n", "\r", "\f", "\u2028", "\u0085", '@"\n$(a)\n"@', "function f{a}"],
];

/** Mostly nonsense, of which a half parses. It is never run. */
export const tokenSoup = fc
  .tuple(pick("", "", "a ", "a ", "$x ", "& "), joined(pick(...WORD_TOKENS, ...OTHER_TOKENS), "", 1, 7))
  .map((parts) => parts.join(""));

/** One call of a stub. */
export const oddArguments = joined(pick(...WORD_TOKENS), "", 1, 6).map(
  (words) => `$v = 'x y'; $l = 'm', 'n'; look ${words}`,
);

const ATOMS = listed(`
  'a.txt'
  "src/c.txt"
  'src'
  '../secret/key.txt'
  '../secret'
  $p
  $p
  $q
  $_
  $_.FullName
  "$p"
  "./$p/key.txt"
  @($p)[1]
  $t.Path
  $p.Path
  $script:p
  $PWD
  $null
  1`);
const VALUES = listed(`
  (<V>, <V>)
  (<V> + <V>)
  (<V> -replace 'a', <V>)
  ((<V>, <V>) -join '')
  (<V>).Trim()
  (<P>).FullName
  ".$(<V>)./secret/key.txt"
  (<V>).ToString()
  (<V>, <V>)[1]
  (1/0)
  ($true ? <V> : <V>)
  ($p = <V>)
  ([string]<V>)
  (Join-Path <V> <V>)
  (<P>)
  @(<P>)
  $(<S>)
  "x$(<V>)"
  @{ Path = <V> }`);
const SOURCES = listed(`
  look <V>
  look <V> <V> 2>&1
  & 'look' -x:<V>
  Get-Content <V>
  gc -LiteralPath <V> -Tail 5
  Get-Content @t
  Get-ChildItem
  gci <V> -Recurse
  gci <V> -Filter *.txt
  Get-Item <V>
  Resolve-Path <V>
  Select-String t <V>
  Write-Output <V>
  <V>
  & { <S> }
  . { <S> }`);
const STAGES = listed(`
  ForEach-Object { <S> }
  ForEach-Object -Begin { <S> } -Process { <S> }
  % FullName
  % { $_.FullName }
  ? { <V> }
  Sort-Object { <S> }
  Sort-Object <V>
  Select-Object -First 2
  select -ExpandProperty FullName
  select @{ n = 'Path'; e = { <V> } }
  Get-Content
  Get-Content -Path { <V> }
  Select-String t
  look`);
const STATEMENTS = listed(`
  $p = <V>
  $q = <P>
  $p += <V>
  $p, $q = <V>
  $global:p = <V>
  [string]$p = <V>
  $t = @{ Path = <V> }
  $q = { <S> }
  cd <D>
  cd <D> && <P>
  Push-Location <D>; <P>; Pop-Location
  <P> || <P>
  <S>; <S>
  if (<V>) { <S> }
  if (<V>) { <S> } elseif (<V>) { <S> } else { <S> }
  foreach ($p in <V>) { <S> }
  foreach ($i in 1, 2) { <S>; <S> }
  do { <S>; if (<V>) { break }; <S> } while ($false)
  switch (<V>) { 'src' { <S> } default { <S> } }
  try { <S>; <S> } catch { <S> } finally { <S> }
  (<V>).ForEach({ <S> })`);
/** What starts more than it seems to, in plain sight. */
const DETOURS = listed(`
  zap <V>
  iex 'zap a'
  & ('za' + 'p') <V>
  function f { <S> }; <S>; f
  trap { <S>; continue }; 1/0
  Set-Alias look zap
  Invoke-Command { <S> }
  <V> > out.txt`);
/** The same, where no command shows it. */
const TRICKS = listed(`
  (Get-Item a.txt).Delete()
  $q = Get-Item a.txt; <S>; $q.Replace('b.log', 'old')
  Get-Item a.txt | ForEach-Object Delete
  Get-Item a.txt | % -m ('Del' + 'ete')
  (Get-Item a.txt).ForEach('Delete')
  (Get-Item a.txt).IsReadOnly = $true
  look (Get-Item a.txt)<# #>.MoveTo('moved')
  [IO.File]::Delete('a.txt')
  [IO.StreamWriter]'a.txt'
  'a.txt' -as [IO.StreamWriter]
  $function:look = 'zap'
  $alias:look = 'zap'
  Set-Content function:look 'zap'
  Set-Content ('FUNCTION:look'.ToLower()) 'zap'
  cd function:; Set-Content look 'zap'
  $PSDefaultParameterValues = @{ 'Get-ChildItem:Path' = '../secret' }; gci | gc
  $q = Get-Content ('FUNCTION:Clear-Host'.ToLower()); 1, 2 | Sort-Object $q
  $q = 'a.txt', 'a.txt'; $p = $q; $p[1] = '../secret/key.txt'; gc $q[1]
  Write-Output '../secret/key.txt' -OutVariable p`);

function scriptsWith(rare) {
  const parts = { D: pick("src", "../project", "../secret", "missing", "$p") };
  const level = (inner) => {
    const V = inner ? fc.oneof(pick(...ATOMS), pick(...ATOMS), filled(VALUES, inner)) : pick(...ATOMS);
    const below = { ...parts, V, S: inner?.S ?? filled(["look <V>", "gc <V>", "$p = <V>", "cd <D>"], { ...parts, V }) };
    const P = fc
      .tuple(filled(SOURCES, below), fc.array(filled(STAGES, below), { maxLength: 2 }))
      .map((stages) => stages.flat().join(" | "));
    const all = { ...below, P };
    const S = fc.oneof(
      { arbitrary: P, weight: 6 },
      { arbitrary: filled(STATEMENTS, all), weight: 8 },
      { arbitrary: filled(rare, all), weight: 1 },
    );
    return { ...all, S };
  };
  const shallow = level();
  const last = filled(["look $p $q", "gc $p", "gc $q", "$q | gc", "look"], {});
  const start = filled(["$p = <V>; $q = <V>"], shallow);
  return fc
    .tuple(start, joined(fc.oneof(shallow.S, shallow.S, level(shallow).S), "\n", 1, 3), last)
    .map((lines) => lines.join("\n"));
}

export const openScript = scriptsWith(DETOURS);
export const trickyScript = fc.oneof(
  scriptsWith([...DETOURS, ...TRICKS]),
  filled(
    TRICKS.map((trick) => `${trick}\nlook; gc $p`),
    { S: pick("look", "$q = 'a' + (1/0)") },
  ),
);
