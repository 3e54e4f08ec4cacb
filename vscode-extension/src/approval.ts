import { ResponseError } from "vscode-languageclient/node";
import { confirm, count } from "./messages";
import type { Approvals, Argument } from "./protocol";
import type { Server } from "./server";
import { keepOpen } from "./tabs";

const startsRun = ["goal.run", "goal.resume", "goal.set"];

/** Sends a command. If it is refused for want of approval, asks the user and, on a yes, sends it again. */
export async function sendApproved<A extends Argument>(server: Server, command: string, argument: A): Promise<unknown> {
  if (startsRun.includes(command)) {
    await keepOpen(argument.uri);
  }
  try {
    return await server.send(command, argument);
  } catch (error) {
    if (!(error instanceof ResponseError && error.data?.unapproved)) {
      throw error;
    }
    const { repository, unapproved: commands } = error.data;
    const approved = await askApproval(server, argument.uri, { repository, commands });
    return approved ? sendApproved(server, command, argument) : undefined;
  }
}

/** Shows the commands in full, each under its objective, and approves exactly those. */
export async function askApproval(server: Server, uri: string, { repository, commands }: Approvals): Promise<boolean> {
  const byObjective = new Map<string, string[]>();
  for (const { objective, dir, command } of commands) {
    const line = `$ ${visible(command)}${dir === "." ? "" : `   (in ${visible(dir)})`}`;
    byObjective.set(objective, [...(byObjective.get(objective) ?? []), line]);
  }
  const listed = Array.from(byObjective, ([objective, lines]) => [`${visibleName(objective)}:`, ...lines].join("\n"));
  const limit = "Approval covers this text, not the scripts that it calls. You are asked again if it changes.";
  const approved = await confirm(
    `Let the objectives of “${visibleName(repository)}” run ${count(commands.length, "command")}?`,
    [...listed, limit].join("\n\n"),
    "Approve",
  );
  if (approved) {
    await server.send("goal.trust", { uri, commands });
  }
  return approved;
}

/** Spells out line breaks, direction marks and whatever else could hide part of a command. */
function visible(text: string): string {
  return text.replace(/[^ -~]/gu, (c) => (c === "\n" ? "\\n" : `\\u{${c.codePointAt(0)?.toString(16)}}`));
}

/** A name is not run, so it keeps its accents. */
function visibleName(name: string): string {
  return name.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, visible);
}
