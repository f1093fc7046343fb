// Random policies and commands over few tokens, so that rules collide, shadow each other and meet paths.
import fc from "fast-check";

const pick = fc.constantFrom;
const json = JSON.stringify;
const optional = (name, values) =>
  fc.option(values, { freq: 2 }).map((value) => (value === null ? "" : `, ${name}=${value}`));

const head = pick("git", "git", "Git", "rg", "/bin/git", "ß");
const word = pick("a", "b", "A", "-f", "", "é", "e\u0301", "SS", 'q"\n');
const position = (token) => fc.oneof(token, fc.array(token, { minLength: 1, maxLength: 3 }));
const pattern = (first) =>
  fc.tuple(position(first), fc.array(position(word), { maxLength: 2 })).map(([one, rest]) => json([one, ...rest]));
const decision = optional("decision", pick('"allow"', '"prompt"', '"forbidden"'));
const justification = optional("justification", pick('"why"', '" 😀\\n"', '"\\ufeffx"'));

export const command = fc
  .tuple(
    fc.oneof(
      head,
      pick("GIT", "ss", "/usr/bin/git", "/x/../bin/git", "./git", "~/rg", "/bin/GIT", "/bin/rg/", "/", ".."),
    ),
    fc.array(word, { maxLength: 3 }),
  )
  .map(([program, rest]) => [program, ...rest]);

const rare = (values) => fc.oneof({ weight: 14, arbitrary: fc.constant("") }, { weight: 1, arbitrary: values });
const example = fc.tuple(pick("match", "not_match"), command).map(([name, argv]) => `, ${name}=[${json(argv)}]`);

const statement = fc.oneof(
  {
    weight: 5,
    arbitrary: fc
      .tuple(pattern(head), decision, justification, rare(example))
      .map((parts) => `prefix_rule(${parts.join("")})`),
  },
  // One spelling for each canonical head: Codex's order between spellings changes from run to run.
  {
    weight: 2,
    arbitrary: fc
      .tuple(pattern(pick("Git", "ß")), decision)
      .map((parts) => `prefix_rule(${parts.join("")}, canonical_matching=True)`),
  },
  fc
    .tuple(pick("git", "Git", "rg"), fc.subarray(["/bin/", "/usr/./bin/"]))
    .map(([name, folders]) => `host_executable(${json(name)}, ${json(folders.map((folder) => folder + name))})`),
  fc
    .tuple(fc.array(head, { maxLength: 3 }), decision)
    .map(([names, rest]) => `for name in ${json(names)}:\n    prefix_rule([name, "a"]${rest})`),
  rare(
    pick("a.test", "[::1]:80", "*.test", "a/b", " A. ").map((host) => `network_rule(${json(host)}, "https", "deny")`),
  ),
);

export const files = fc.array(
  fc
    .tuple(fc.array(statement, { maxLength: 10 }), pick("\n", "\r\n"))
    .map(([lines, end]) => lines.join("\n").replaceAll("\n", end)),
  { minLength: 1, maxLength: 3 },
);
