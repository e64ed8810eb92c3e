// What the WebAssembly module answers, as `wasm/src/request.rs` lists it. Squares count from 0.

interface Player {
  name: string;
  /** Of its rules file. */
  text: string;
}

/** For each request: its arguments, and its answer. */
interface Requests {
  open: [{ file: string }, Player & { note: string | null }];
  "is-player": [{ path: string }, boolean];
  unpack: [object, (Player & { problem: string | null })[]];
  "hand-in": [{ name: string }, { text: string; fragment: string }];
  judge: [object, Judgement];
  edit: [Edit, string];
  think: [{ mine: number; theirs: number }, { square: number | null; rules: RuleFit[] }];
  gather: [{ paths: string[] }, string[]];
  enter: [{ problem: string | null }, boolean];
  hold: [object, string];
  report: [{ file: string; style: string }, string];
  games: [{ between: number[] }, ContestGame[]];
  replay: [{ number: number }, Frame[]];
}

type Edit =
  | { kind: "paint"; rule: number; picture: number; square: number; symbol: string }
  | { kind: "add-picture" | "remove"; rule: number }
  | { kind: "remove-picture"; rule: number; picture: number }
  | { kind: "describe"; rule: number; name: string; says: string }
  | { kind: "move"; rule: number; to: number }
  | { kind: "add"; at: number; picture?: string }
  | { kind: "add-fork"; at: number }
  | { kind: "add-last" };

interface Judgement {
  rules: WrittenRule[];
  mistakes: Mistake[];
  verdict: Verdict | null;
}

interface WrittenRule {
  name: string;
  phase: string;
  says: string;
  line: number;
  isFork: boolean;
  pictures: string[] | null;
}

/** Its place counts from 1. */
interface Mistake {
  line: number;
  column: number;
  message: string;
  lacks_star?: true;
}

interface Verdict {
  stage: "unfinished" | "beatable" | "unbeaten" | "perfect";
  /** What keeps it from the next stage: boards with no rule, lost games, or wrong moves. */
  faults: number;
  /** For each rule that never fires, why not. */
  idle: (string | null)[];
  example: Example | null;
  /** As `oxogen judge --json` gives it. */
  report: { notes: string[]; rules: { each: { fires: number; wrong: number }[] } };
}

interface Example {
  title: string;
  frames: Frame[];
  /** The frame that shows the fault, and the rule that is to blame. */
  wrong: number;
  rule: number | null;
  right: number[];
  /** The position before the fault, as a picture with no star. */
  board: string;
}

interface Frame {
  board: Board;
  square: number | null;
  line: number[];
  picture: string | null;
  says: string;
}

interface RuleFit {
  name: string;
  phase: string;
  says: string;
  /** The squares that it offers. */
  offers: number[];
  /** The symbols of squares 1 to 9, turned to fit the board. */
  picture: string | null;
}

/** As `oxogen tournament --json` gives it, so its squares count from 1. */
interface ContestGame {
  number: number;
  x: string;
  o: string;
  opening: number[];
  moves: number[];
  result: Side | "draw";
}
