import { ResponseError } from "vscode-languageclient/node";
import { confirm, count } from "./messages";
import type { Argument, TeamCommand } from "./protocol";
import type { Server } from "./server";

/** Sends a command. If it is refused for want of trust, asks the user and, on a yes, sends it again. */
export async function sendTrusting<A extends Argument>(server: Server, command: string, argument: A): Promise<unknown> {
  try {
    return await server.send(command, argument);
  } catch (error) {
    if (!(error instanceof ResponseError && error.data?.unapproved)) {
      throw error;
    }
    const approved = await askTrust(server, argument.uri, error.data.unapproved);
    return approved ? sendTrusting(server, command, argument) : undefined;
  }
}

/** Shows the commands in full, and approves exactly those. */
export async function askTrust(server: Server, uri: string, commands: TeamCommand[]): Promise<boolean> {
  const listed = commands.map(
    ({ dir, command }) => `$ ${visible(command)}${dir === "." ? "" : `   (in ${visible(dir)})`}`,
  );
  const approved = await confirm(
    `Let this repository's objectives run ${count(commands.length, "command")}?`,
    `${listed.join("\n")}\n\nApproval covers this text, not the scripts that it calls. You are asked again if it changes.`,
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
