import { ExpectedError } from "../../../platform/errors.ts";
import type { Code, Invocation, Word } from "../../../shell/types.ts";
import type { RuleContext } from "../context.ts";
import type { Loss } from "../rule.ts";
import { lossByCode } from "./code.ts";
import { lossByUninstall } from "./dependencies.ts";
import { editsUnder, lossByOverwrite, lossByPlainRemoval, lossByRemoval, lossBySearch } from "./files.ts";
import { lossByGit } from "./git.ts";
import { Scene } from "./scene.ts";
import { isScratch } from "./scratch.ts";

/** The questions that rules may ask about what one call would lose. */
export class Evidence {
  readonly #scene: Scene;

  private constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** The answer to a question. There is none where hermes cannot look, or if git fails or is slow. */
  static consult(call: Invocation, context: RuleContext, ask: (evidence: Evidence) => Loss): Loss {
    try {
      const scene = new Scene(call, context);
      const loss = scene.isInSight() ? ask(new Evidence(scene)) : undefined;
      // A git that was cut short may have passed for one that found nothing.
      return performance.now() < scene.deadline ? loss : undefined;
    } catch (error) {
      if (error instanceof ExpectedError) return undefined;
      throw error;
    }
  }

  /** Nothing is lost if all of these lie below the temp folder. */
  outsideScratch(words: readonly Word[]): Loss {
    return words.length > 0 && words.every((word) => isScratch(word, this.#scene, true)) ? [] : undefined;
  }

  removal(words: readonly Word[]): Loss {
    return lossByRemoval(words, this.#scene);
  }

  plainRemoval(words: readonly Word[]): Loss {
    return lossByPlainRemoval(words, this.#scene);
  }

  search(): Loss {
    return lossBySearch(this.#scene.call, this.#scene);
  }

  overwrite(words: readonly Word[]): Loss {
    return lossByOverwrite(words, this.#scene);
  }

  edits(word: Word): Loss {
    return editsUnder(word, this.#scene);
  }

  git(): Loss {
    return lossByGit(this.#scene);
  }

  uninstall(): Loss {
    return lossByUninstall(this.#scene);
  }

  code(code: Code): Loss {
    return lossByCode(code, this.#scene);
  }
}
