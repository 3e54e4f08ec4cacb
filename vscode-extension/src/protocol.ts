// The parts of goal-lsp's own messages that the extension reads.

export type Verdict = "met" | "unmet" | "unknown" | "skipped";
export type Outcome = "running" | "met" | "blocked" | "exhausted" | "stalled" | "cancelled" | "failed" | "interrupted";

export interface Finding {
  /** Relative to the root; absent for the file itself. */
  file?: string;
  /** From 1; 0 when the finding has no place. */
  line: number;
  message: string;
}

export interface Result {
  id: string;
  verdict: Verdict;
  reason: string;
  findings: Finding[];
  blind?: boolean;
  stale?: boolean;
}

export interface Iteration {
  n: number;
  decision: "kept" | "discarded";
  reason: string;
  review: string;
  flags: string[];
}

export interface Report {
  run: number;
  outcome: Outcome;
  reason: string;
  basis: string;
  proven: boolean;
  iterations: Iteration[];
  warnings: string[];
  usage: { calls: number; prompt_tokens: number; completion_tokens: number };
  duration_ms: number;
  problem?: "no_model";
}

export interface Criterion {
  id: string;
  kind: string;
  text: string;
}

export interface Objective {
  name: string;
  objective: string;
  status: "active" | "paused" | "done";
  reason: string;
  pursued: boolean;
  why: string;
  criteria: Criterion[];
}

/** A command of a team objective, with the folder that it runs in. */
export interface TeamCommand {
  dir: string;
  command: string;
}

export interface Progress {
  iteration: number;
  iterations: number;
  stage: string;
  met: number;
  total: number;
}

export interface Status {
  /** Relative to the root. */
  file: string;
  objectives: Objective[];
  verdicts: Result[];
  notes: string[];
  last_run: Report | null;
  offer: { run: number; iteration: number; outcome: Outcome; last: boolean } | null;
  unapproved: TeamCommand[];
  mistakes: string[];
  summary: string;
  progress: Progress | null;
  suggested_command: string;
  presets: { id: string; title: string; needs_command: boolean }[];
}

export interface Preview {
  run: number;
  iteration: number;
  conflict: boolean;
  /** The buffer as applying would leave it or, on a conflict, the candidate alone. */
  text: string;
  /** From the buffer to `text`; empty when they are equal. */
  diff: string;
  original: string;
  candidate: string;
}

/** What every command takes: a file and, for some, one of its runs, candidates or objectives. */
export interface Target {
  uri: string;
  run?: number;
  iteration?: number;
  /** The name of an objective, for goal.run. */
  pursue?: string;
}

export type Argument = { uri: string } & object;

interface Answers {
  "goal.status": Status;
  "goal.history": Report[];
  "goal.preview": Preview;
  "goal.report": { run: number; content: string };
  "goal.share": { uri: string };
}

export type Answer<Command extends string> = Command extends keyof Answers ? Answers[Command] : unknown;

export interface Finished {
  uri: string;
  applied: boolean;
  offered: boolean;
  message: string;
  report: Report;
}

export type Notice =
  | { method: "goal/progress" | "goal/iteration" | "goal/evaluated" | "goal/changed"; uri: string }
  | ({ method: "goal/finished" } & Finished)
  | { method: "goal/delivered"; uri: string; applied: boolean };

export const noticeMethods: Notice["method"][] = [
  "goal/progress",
  "goal/iteration",
  "goal/evaluated",
  "goal/changed",
  "goal/finished",
  "goal/delivered",
];

export function isRunning(status: Status): boolean {
  return status.last_run?.outcome === "running";
}
