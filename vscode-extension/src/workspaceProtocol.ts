// The parts of goal-lsp's messages about a whole repository that the extension reads.
import type { ChangedFile, FileDiff, Mistake } from "./protocol";

/** A file's path from the root. A failure that all of a command's files share has no URI, and "" or its criterion for a path. */
export interface Place {
  file: string;
  uri?: string;
}

export interface UnmetFile extends Place {
  /** Of the first finding, from 1; 0 when it has no place. */
  line: number;
  summary: string;
  stale: boolean;
}

export interface TeamObjective {
  name: string;
  title: string;
  /** Of its YAML file. */
  uri: string;
  summary: string;
  can_fix: boolean;
  files: UnmetFile[];
  /** How many unmet files are not listed. */
  more: number;
}

export interface LiveRun extends Place {
  message: string;
}

export interface PastBatch {
  run: number;
  summary: string;
  left: { title: string; files: (Place & { reason: string })[]; more: number }[];
}

export interface WorkspaceStatus {
  root: string;
  objectives: TeamObjective[];
  broken: Mistake[];
  summary: string;
  checking: boolean;
  batch: { message: string } | null;
  live: LiveRun[];
  offer: { run: number; summary: string } | null;
  last_batch: PastBatch | null;
}

export interface WorkspaceAnswers {
  "goal.workspaceStatus": WorkspaceStatus;
  "goal.previewWorkspace": { run: number; files: FileDiff[] };
}

export type BatchStep = "preview" | "apply" | "retry" | "set_up_model" | "report";

export interface Fixed {
  root: string;
  /** What goal.fixWorkspace was given. */
  uri?: string;
  run: number;
  report: { summary: { fixed: number; left: number }; stopped?: string; problem?: string };
  message: string;
  next: BatchStep[] | null;
  /** Why it could not start. */
  error?: string;
  /** The user said no to what it may spend. */
  declined?: boolean;
}

export type WorkspaceNotice =
  | { method: "goal/workspaceChanged" | "goal/workspaceProgress"; root: string }
  | { method: "goal/workspaceChecked"; root: string; message: string; warnings: string[]; error?: string }
  | ({ method: "goal/workspaceFixed" } & Fixed)
  | {
      method: "goal/workspaceDelivered";
      root: string;
      run: number;
      applied: boolean;
      files: ChangedFile[];
      message: string;
    };

export const workspaceMethods: WorkspaceNotice["method"][] = [
  "goal/workspaceChanged",
  "goal/workspaceProgress",
  "goal/workspaceChecked",
  "goal/workspaceFixed",
  "goal/workspaceDelivered",
];
