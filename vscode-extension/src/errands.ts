import type { Notice } from "./protocol";
import type { WorkspaceNotice } from "./workspaceProtocol";

type Method = (Notice | WorkspaceNotice)["method"];

/** Work that goes on after its command is answered, and that no notice tells of until it ends. */
interface Errand {
  name: string;
  endsWith: Method;
}

const startedBy: Record<string, Errand> = {
  "goal.checkWorkspace": { name: "check", endsWith: "goal/workspaceChecked" },
  "goal.applyWorkspace": { name: "delivery", endsWith: "goal/workspaceDelivered" },
  "goal.apply": { name: "delivery", endsWith: "goal/delivered" },
  "goal.restore": { name: "delivery", endsWith: "goal/delivered" },
};

/** Follows the errands that a restart of the server would cut short. */
export class Errands {
  private open: Errand[] = [];

  constructor(private readonly onEnd: () => void) {}

  /** Sends any command. An errand counts from before its answer, since its end may be heard first. */
  async follow<T>(command: string, send: () => Promise<T>): Promise<T> {
    const errand = startedBy[command];
    if (!errand) {
      return send();
    }
    this.open.push(errand);
    try {
      return await send();
    } catch (refusal) {
      this.hear(errand.endsWith);
      throw refusal;
    }
  }

  hear(method: Method): void {
    const ended = this.open.findIndex(({ endsWith }) => endsWith === method);
    if (ended >= 0) {
      this.open.splice(ended, 1);
      this.onEnd();
    }
  }

  /** The name of the oldest one under way. */
  first(): string | undefined {
    return this.open[0]?.name;
  }

  clear(): void {
    this.open = [];
  }
}
