import * as vscode from "vscode";

const key = "leftOut";
/** A repository has one result on offer, so only the newest choices can still matter. */
const remembered = 10;

interface Choice {
  run: number;
  files: string[];
}

/** The files that the user has left out of each batch's result. */
export class LeftOut {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;

  /** `memory` outlives a reload of the window, which must not take a file back in. */
  constructor(private readonly memory: vscode.Memento) {}

  of(run: number): ReadonlySet<string> {
    return new Set(this.choices().find((choice) => choice.run === run)?.files);
  }

  set(run: number, files: string[]): void {
    const others = this.choices().filter((choice) => choice.run !== run);
    void this.memory.update(key, [{ run, files }, ...others].slice(0, remembered));
    this.changes.fire();
  }

  mark(run: number, file: string, isLeftOut: boolean): void {
    const others = [...this.of(run)].filter((other) => other !== file);
    this.set(run, isLeftOut ? [...others, file] : others);
  }

  private choices(): Choice[] {
    return this.memory.get<Choice[]>(key, []);
  }
}
