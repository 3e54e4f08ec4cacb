// The parts of goal-lsp's own messages that the extension reads.
import type { WorkspaceAnswers } from "./workspaceProtocol";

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
  summary: string;
  detail: string;
  /** False when its objective is met without it. */
  needed: boolean;
  findings: Finding[];
  stale?: boolean;
}

export interface FileChange {
  /** Relative to the root. */
  file: string;
  change: "added" | "modified" | "deleted";
}

export interface ChangedFile extends FileChange {
  uri: string;
}

/** A file of a change with its texts, of which a missing one is "". */
export interface FileDiff extends ChangedFile {
  before: string;
  after: string;
  conflict: boolean;
}

export interface Iteration {
  n: number;
  decision: "kept" | "discarded";
  summary: string;
  review: string;
  flags: string[];
  has_text: boolean;
  /** Absent where only the run's own file is concerned. */
  files?: FileChange[];
}

export interface Report {
  run: number;
  outcome: Outcome;
  title: string;
  detail: string;
  notes: string[];
  iterations: Iteration[];
  /** Those of the attempt that the run shows. */
  files: FileChange[];
  /** The files outside its scope that an unmet run was blocked by or tried to change. */
  needs?: string[];
  usage: { calls: number; prompt_tokens: number; completion_tokens: number };
  duration_ms: number;
  /** Why the model or the coding agent could not be used, such as "no_model". */
  problem?: string;
}

export interface Criterion {
  id: string;
  label: string;
}

export interface Objective {
  name: string;
  title: string;
  state: string;
  why: string;
  criteria: Criterion[];
}

/** A command of a team objective, with the folder that it runs in. */
export interface TeamCommand {
  dir: string;
  command: string;
  objective: string;
}

/** All of a repository's commands that await approval. */
export interface Approvals {
  repository: string;
  commands: TeamCommand[];
}

/** A mistake in an objective file. Its line and column count from 1, and are 0 when it has no place. */
export interface Mistake {
  path: string;
  uri: string;
  line: number;
  column: number;
  message: string;
}

export interface Progress {
  stage: string;
  tally: string;
  /** What a coding agent is doing, in its own words. */
  activity?: string;
}

/** A coding agent that is installed where the server runs. */
export interface Agent {
  name: string;
  title: string;
}

/** What goal.share would write. An error is "" when there is none. */
export interface SharePlan {
  path: string;
  count: number;
  sample: string[];
  name_error: string;
  files_error: string;
  suggestions: { glob: string; label: string; count: number }[];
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
  broken: Mistake[];
  summary: string;
  tally: string;
  can_run: boolean;
  progress: Progress | null;
  presets: { id: string; title: string; needs_command: boolean }[];
}

export interface Preview {
  run: number;
  iteration: number;
  conflict: boolean;
  /** The buffer as applying would leave it or, on a conflict, the candidate alone. */
  text: string;
  /** Of every file; empty when none would change. */
  diff: string;
  original: string;
  candidate: string;
  /** What applying would do to the files as they are now. */
  files: FileDiff[];
  /** What the candidate did to the files as its run began. */
  changes: FileDiff[];
}

/** What every command takes: a file and, for some, one of its runs, candidates or objectives. */
export interface Target {
  uri: string;
  run?: number;
  iteration?: number;
  /** The name of an objective, for goal.run and goal.fixWorkspace. */
  pursue?: string;
  /** The file that a multi-file diff starts with. */
  first?: string;
}

export type Argument = { uri: string } & object;

interface Answers extends WorkspaceAnswers {
  "goal.status": Status;
  "goal.history": Report[];
  "goal.preview": Preview;
  "goal.report": { run: number; content: string };
  "goal.share": SharePlan & { uri: string };
  "goal.approvals": Approvals;
}

export type Answer<Command extends string> = Command extends keyof Answers ? Answers[Command] : unknown;

export type NextStep = "preview" | "apply" | "show_change" | "widen" | "resume" | "retry" | "set_up_model" | "report";

export interface Finished {
  uri: string;
  applied: boolean;
  message: string;
  next: NextStep[] | null;
  report: Report;
}

export type Notice =
  | { method: "goal/progress" | "goal/iteration" | "goal/evaluated" | "goal/changed"; uri: string }
  | ({ method: "goal/finished" } & Finished)
  | { method: "goal/delivered"; uri: string; run: number; applied: boolean; files: ChangedFile[] | null };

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
