// All that one script does, for as long as it is being judged. Effects are worked out when they are first asked for.
import { type Command, flattened, ownEffectsOf } from "../../invocation/command.ts";
import type { Effect, PathEffect } from "../../invocation/effects.ts";
import { workingFolders } from "../../invocation/meanings.ts";
import { mayCopy } from "../../invocation/screen.ts";
import type { Path } from "../../script/paths.ts";
import type { Context } from "../knowledge.ts";
import { Outlines } from "./outlines.ts";
import type { Target } from "./path-rules.ts";
import type { Site } from "./site.ts";

export class Deeds {
  readonly context: Context;
  private readonly siteOf: () => Site;
  private known: Map<Command, Effect[][]> | undefined;
  private knownOutlines: Outlines | undefined;
  private hasLinks = false;

  constructor(context: Context, siteOf: () => Site) {
    this.context = context;
    this.siteOf = siteOf;
  }

  get site(): Site {
    return this.siteOf();
  }

  get outlines(): Outlines {
    return (this.knownOutlines ??= new Outlines(this.site));
  }

  private readonly physical = (raw: Path): Path => this.site.real(raw);

  /** Those of its program: one list for each folder that it may start in. Throws `PastLimit`. */
  of(command: Command): readonly (readonly Effect[])[] {
    const lists =
      this.known?.get(command) ??
      command.step.folders.map((folder) => ownEffectsOf(command, [folder], this.context.work, this.physical));
    (this.known ??= new Map()).set(command, lists);
    return lists;
  }

  foldersOf(command: Command): readonly Path[] {
    const { program, step } = command;
    return program
      ? workingFolders(program.invocation(this.context.work), step.folders, command, this.physical)
      : step.folders;
  }

  /** Those that the script makes count wherever they stand, since a loop can come back to an earlier command. */
  private findLinks(): void {
    this.hasLinks = true;
    for (const [maker] of flattened(this.context.reading.outermost)) {
      if (!maker.program || !mayCopy(maker.words, maker.program.syntax, this.context.work)) continue;
      for (const effect of this.of(maker).flat())
        if ("source" in effect && effect.source)
          this.site.links.push({ path: effect.path, source: effect.source, maker });
    }
  }

  /** The effect on each name of its path. */
  targetsOf(effect: PathEffect, maker: Command | undefined): Target[] {
    if (!this.hasLinks) this.findLinks();
    const { kind, isTree, name } = effect;
    return this.site.namesOf(effect, maker).map((path) => ({ kind, path, isTree, name }));
  }
}
