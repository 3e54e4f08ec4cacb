import { access, constants } from "node:fs/promises";
import { homedir } from "node:os";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import {
  type ApplyWorkspaceEditParams,
  CodeActionRequest,
  type Command,
  CreateFile,
  ExecuteCommandRequest,
  type InitializeParams,
  LanguageClient,
  ShowMessageRequest,
  type ShowMessageRequestParams,
  State,
} from "vscode-languageclient/node";
import { Errands } from "./errands";
import { messageOf, offer, withoutIcons } from "./messages";
import { type Agent, type Answer, type Argument, type Notice, noticeMethods } from "./protocol";
import type { Launch, Settings } from "./settings";
import { type WorkspaceNotice, workspaceMethods } from "./workspaceProtocol";

class Client extends LanguageClient {
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { goal: { plugin: true } };
  }

  /** The library would raise three notifications for one failed start; Server raises one. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** VS Code shows a diagnostic's code. A team chose its criteria's ids, but `personal/c1` means nothing to anyone. */
function withoutPersonalId(diagnostic: vscode.Diagnostic): vscode.Diagnostic {
  if (String(diagnostic.code).startsWith("personal/")) {
    diagnostic.code = undefined;
  }
  return diagnostic;
}

/**
 * VS Code makes one undo step of adjacent text edits, which it can take back even in a file that is no longer loaded.
 * A creation among them would split that step, and leave the new file behind.
 */
function withCreationsFirst({ edit, ...params }: ApplyWorkspaceEditParams): ApplyWorkspaceEditParams {
  const changes = edit.documentChanges;
  const documentChanges = changes && [...changes.filter(CreateFile.is), ...changes.filter((it) => !CreateFile.is(it))];
  return { ...params, edit: { ...edit, documentChanges } };
}

/** The library would ask in a notification, which hides itself while the server waits, and makes links of its text. */
async function askInDialog({ message, actions = [] }: ShowMessageRequestParams) {
  const items = actions.map((action) => ({ title: action.title, isCloseAffordance: action.title === "Cancel" }));
  const chosen = await vscode.window.showInformationMessage(message, { modal: true }, ...items);
  return actions.find(({ title }) => title === chosen?.title) ?? null;
}

/** The goal-lsp process, across restarts. */
export class Server {
  readonly log = vscode.window.createOutputChannel("Goal", { log: true });
  private readonly notices = new vscode.EventEmitter<Notice>();
  readonly onNotice = this.notices.event;
  private readonly workspaceNotices = new vscode.EventEmitter<WorkspaceNotice>();
  readonly onWorkspaceNotice = this.workspaceNotices.event;
  private readonly states = new vscode.EventEmitter<void>();
  readonly onDidChangeState = this.states.event;

  /** The server also looks at the disk by itself, but seldom in a large project. */
  readonly watcher = vscode.workspace.createFileSystemWatcher("**/*");
  private client?: Client;
  private launched?: Launch;
  /** Starts and stops wait their turn, so they never overlap. */
  private queue = Promise.resolve();
  /** The URIs of the files that have a run going. */
  readonly runningFiles = new Set<string>();
  /** The URIs of the roots that have a batch going. */
  private readonly fixingRoots = new Set<string>();
  private readonly errands = new Errands(() => void this.reconfigure());

  /** `onCommand` gets the server's commands when a lens or a code action invokes them. */
  constructor(
    private readonly settings: Settings,
    private readonly onCommand: (command: string, argument: Argument) => unknown,
  ) {}

  async send<C extends string, A extends Argument>(command: C, argument: A): Promise<Answer<C>> {
    const client = await this.ready();
    const request = { command, arguments: [argument] };
    return this.errands.follow(command, () => client.sendRequest(ExecuteCommandRequest.type, request));
  }

  async agents(): Promise<Agent[]> {
    const client = await this.ready();
    return client.sendRequest(ExecuteCommandRequest.type, { command: "goal.agents", arguments: [] });
  }

  /** The commands behind the code actions that set or clear an objective at a place. */
  async rewrites(uri: string, selection: vscode.Range): Promise<Command[]> {
    const client = await this.ready();
    const actions = await client.sendRequest(CodeActionRequest.type, {
      textDocument: { uri },
      range: client.code2ProtocolConverter.asRange(selection),
      context: { diagnostics: [], only: ["refactor.rewrite"] },
    });
    return (actions ?? []).flatMap(({ command }) => (typeof command === "object" ? [command] : []));
  }

  restart(): Promise<void> {
    return this.enqueue(() => this.start());
  }

  /** Restarts if the settings have changed. That waits for any run, batch, workspace check or delivery to end. */
  reconfigure(): Promise<void> {
    return this.enqueue(async () => {
      if (isDeepStrictEqual(await this.settings.launch(), this.launched)) {
        return;
      }
      const awaited = this.runningFiles.size + this.fixingRoots.size > 0 ? "run" : this.errands.first();
      if (awaited) {
        void offer("info", `the new settings take effect when the ${awaited} ends.`);
      } else {
        await this.start();
      }
    });
  }

  stop(): Promise<void> {
    return this.enqueue(() => this.end());
  }

  private async ready(): Promise<Client> {
    await this.queue;
    if (!this.client || this.client.state === State.Stopped) {
      throw new Error("The server is not running. Use “Goal: Show log”, then “Goal: Restart server”.");
    }
    return this.client;
  }

  private enqueue(step: () => Promise<void>): Promise<void> {
    this.queue = this.queue
      .then(step)
      .catch((error) => {
        this.log.error(messageOf(error));
        void offer("error", `the server did not start: ${messageOf(error)}`, {
          "Open settings": () => vscode.commands.executeCommand("workbench.action.openSettings", "goal."),
          "Show log": () => this.log.show(),
        });
      })
      .then(() => this.states.fire());
    return this.queue;
  }

  private async end(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    if (client?.isRunning()) {
      // The server stops its runs and records them before it answers.
      await client.dispose(10_000).catch((error) => this.log.warn(messageOf(error)));
    }
  }

  private async start(): Promise<void> {
    await this.end();
    this.launched = await this.settings.launch();
    const { binary, options, env } = this.launched;
    await access(binary, constants.X_OK).catch(() => {
      throw new Error(`${binary} cannot be run; correct or remove the setting goal.serverPath`);
    });
    this.log.info(`Starting ${binary}`);

    let refusal: unknown;
    const client = new Client(
      "goal",
      "Goal",
      { command: binary, args: ["serve"], options: { cwd: homedir(), env: { ...process.env, ...env } } },
      {
        documentSelector: [{ scheme: "file" }],
        synchronize: { fileEvents: this.watcher },
        initializationOptions: options,
        initializationFailedHandler: (error) => {
          refusal = error;
          return false;
        },
        outputChannel: this.log,
        middleware: {
          executeCommand: (command, [argument]) => this.onCommand(command, argument),
          workspace: {
            handleApplyEdit: (params, next) =>
              next(withCreationsFirst(params), new vscode.CancellationTokenSource().token),
          },
          handleWorkDoneProgress: (token, step, next) => {
            // The library shows the object that it received, whatever is passed on.
            step.message &&= withoutIcons(step.message);
            next(token, step);
          },
          handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(withoutPersonalId)),
        },
      },
    );
    this.listen(client);
    await client.start().catch((error) => {
      throw refusal ?? error;
    });
    this.client = client;
  }

  private listen(client: Client): void {
    for (const method of noticeMethods) {
      client.onNotification(method, (params) => this.hear({ method, ...params }));
    }
    for (const method of workspaceMethods) {
      client.onNotification(method, (params) => this.hearOfWorkspace({ method, ...params }));
    }
    client.onRequest(ShowMessageRequest.type, askInDialog);
    client.onDidChangeState(() => {
      this.runningFiles.clear();
      this.fixingRoots.clear();
      this.errands.clear();
      this.states.fire();
    });
  }

  private hear(notice: Notice): void {
    if (notice.method === "goal/progress") {
      this.runningFiles.add(notice.uri);
    } else if (notice.method === "goal/finished") {
      this.runningFiles.delete(notice.uri);
      void this.reconfigure();
    }
    this.errands.hear(notice.method);
    this.notices.fire(notice);
  }

  private hearOfWorkspace(notice: WorkspaceNotice): void {
    if (notice.method === "goal/workspaceProgress") {
      this.fixingRoots.add(notice.root);
    } else if (notice.method === "goal/workspaceFixed") {
      this.fixingRoots.delete(notice.root);
      void this.reconfigure();
    }
    this.errands.hear(notice.method);
    this.workspaceNotices.fire(notice);
  }
}
