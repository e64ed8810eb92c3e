// The verdict beside the rules: how far the player has come, and the fault to mend next.

import { button, byId, counted, html, prose, set, setText } from "./dom.js";
import { Replay } from "./replay.js";
import { mistakeNote } from "./rule_text.js";

/** @type {Verdict["stage"][]} */
const STAGES = ["unfinished", "beatable", "unbeaten", "perfect"];

/** @type {Record<Verdict["stage"], (faults: number) => [headline: string, detail: string]>} */
const STAGE_WORDS = {
  unfinished: (boards) => ["It cannot play yet", `No rule fits ${counted(boards, "board")}.`],
  beatable: (games) => [
    `${counted(games, "way")} to beat it`,
    "Mend them all, and it is unbeaten.",
  ],
  unbeaten: (boards) => [
    "Unbeaten!",
    `To be perfect, mend its move on ${counted(boards, "board")}.`,
  ],
  perfect: () => ["Perfect!", "It makes a best move on every board."],
};

export class VerdictCard {
  /** @type {Verdict | null} The last that there was, to measure progress against. */
  #last = null;
  /** @type {Example | null | undefined} */
  #example;
  #replay = new Replay();

  /** @param {import("./rule_card.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
    const mend = () => {
      const { rule, board: picture } = this.#example ?? {};
      editor.edit(
        typeof rule === "number" ? { kind: "add", at: rule, picture } : { kind: "add-last" },
      );
    };
    this.mend = button({ class: "strong", id: "mend" }, mend);
    this.#replay.actions.append(this.mend);
  }

  /** A player that has just been opened has made no progress. */
  forget() {
    this.#last = this.#example = null;
  }

  /** The best moves, if a picture is the replay's board and still has no star. @param {string} symbols */
  rightSquares(symbols) {
    return this.#example?.board === symbols ? this.#example.right : [];
  }

  /** @param {Judgement} judgement */
  show({ rules, mistakes, verdict }) {
    const isBlank = rules.length === 0 && mistakes.length === 1;
    const lacksOnlyAStar = mistakes.length === 1 && mistakes[0].lacks_star;
    // On a phone the list of mistakes is out of sight of the rules, and this line is not.
    const [first] = mistakes.map(({ line, message }) => `Line ${line}: ${message.split("\n")[0]}`);
    /** @type {[string, string]} */
    const unread = isBlank
      ? ["No rules yet", "Add one, and tap its squares."]
      : lacksOnlyAStar
        ? ["Now mark the square to take", "Choose the star, and tap that square."]
        : [`${counted(mistakes.length, "mistake")} to mend`, first];
    const [headline, detail] = verdict ? STAGE_WORDS[verdict.stage](verdict.faults) : unread;
    setText(byId("headline", HTMLElement), headline);
    byId("detail", HTMLElement).replaceChildren(...prose(detail));
    set(byId("verdict", HTMLElement), { "data-stage": verdict?.stage ?? "mistaken" });
    set(byId("play-it", HTMLElement), { disabled: !verdict });
    const reached = verdict ? STAGES.indexOf(verdict.stage) : 0;
    [...byId("ladder", HTMLElement).children].map((rung, at) =>
      set(rung, { "data-reached": at < reached }),
    );
    this.#showProgress(verdict);

    // While a new rule is being drawn, the game that it is for stays in view.
    if (verdict || rules.length === 0) this.#example = verdict?.example;
    set(this.mend, { hidden: !verdict });
    const notes = (verdict?.report.notes ?? []).map((note) =>
      html("p", { class: "hint" }, ...prose(note)),
    );
    const unjudged = () =>
      isBlank && mistakes[0].line === 1 ? this.#invitation() : this.#mistakes(mistakes);
    const parts = verdict ? this.#fault(verdict) : unjudged();
    byId("example", HTMLElement).replaceChildren(...parts, ...notes);
  }

  /** @param {Verdict | null} verdict */
  #showProgress(verdict) {
    const [last, change] = [this.#last, byId("change", HTMLElement)];
    const rise = verdict && last ? STAGES.indexOf(verdict.stage) - STAGES.indexOf(last.stage) : 0;
    const mended = verdict && last && rise === 0 ? last.faults - verdict.faults : 0;
    const count = `${Math.abs(mended).toLocaleString("en")} ${mended > 0 ? "fewer" : "more"}`;
    setText(change, rise > 0 ? "A step up" : rise < 0 ? "A step back" : mended ? count : "");
    set(change, { "data-better": rise > 0 || mended > 0 });
    this.#last = verdict ?? last;
    if (rise > 0 && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      const glow = ["0 0 0 0 var(--good)", "0 0 0 1.5rem transparent"];
      byId("verdict", HTMLElement).animate({ boxShadow: glow }, { duration: 700, iterations: 2 });
    }
  }

  /** @param {Verdict} verdict */
  #fault({ example }) {
    if (!example) {
      const words =
        "It wins when it can, blocks when it must, and never throws a game away. Can you do that with fewer rules?";
      return [
        html("p", { class: "trophy", "aria-hidden": true }, "★"),
        html("p", { class: "praise" }, words),
      ];
    }
    const { title, frames, wrong, right, rule } = example;
    this.#replay.show(frames, { at: wrong, right });
    setText(this.mend, rule === null ? "Add a last rule" : "Make a rule for this");
    return [html("h3", {}, title), this.#replay.element];
  }

  /** @param {Mistake[]} mistakes */
  #mistakes(mistakes) {
    const notes = mistakes.map((mistake) => mistakeNote(mistake, this.editor.reveal, false));
    const before = this.#example ? [html("h3", {}, "Before that edit"), this.#replay.element] : [];
    return [...notes, ...before];
  }

  #invitation() {
    const words =
      "A rule is a picture of part of the board, with a star on the square to take. Your player is always O.";
    const add = () => this.editor.edit({ kind: "add", at: 0 });
    const start = button({ class: "strong" }, add, "Add its first rule");
    return [html("p", { class: "praise" }, words), html("p", { class: "praise" }, start)];
  }
}
