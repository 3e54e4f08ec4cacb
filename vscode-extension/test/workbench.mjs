import { execFileSync } from "node:child_process";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { chromium, errors } from "playwright-core";
import { patience, until } from "./codeServer.mjs";

export function launchBrowser() {
  return chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    timeout: patience,
  });
}

/**
 * Repeats an action that VS Code may have dropped, until it reports success. A dropped one is common and a slow one
 * is rare, so the first try gets little time and each further one gets more.
 */
function insist(what, action) {
  let timeout = 500;
  return until(what, () => {
    timeout = Math.min(timeout * 2, 8000);
    return action({ timeout }).then(
      () => true,
      () => false,
    );
  });
}

/** Playwright looks only twice a second during a long wait, and ten times during a short one. So waits are chained. */
function shortenWaits(page) {
  const locators = Object.getPrototypeOf(page.locator("body"));
  const { waitFor } = locators;
  locators.waitFor = async function ({ timeout = patience, ...options } = {}) {
    for (const deadline = Date.now() + timeout; ; ) {
      try {
        return await waitFor.call(this, { ...options, timeout: Math.min(timeout, 2000) });
      } catch (error) {
        if (!(error instanceof errors.TimeoutError) || Date.now() >= deadline) {
          throw error;
        }
      }
    }
  };
}

/** With no GPU, a spinner keeps a core busy. */
function stopAnimations(page) {
  return page.addStyleTag({ content: ".codicon, .codicon::before, .progress-bit { animation: none !important }" });
}

/** What a user does in VS Code, and sees there. Each step waits until it can be taken. */
export class Workbench {
  #centre;
  #folder;

  static async open(browser, url, folder, options) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, ...options });
    page.setDefaultTimeout(patience);
    shortenWaits(page);
    await page.goto(`${url}?folder=${encodeURIComponent(folder)}`);
    await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    await stopAnimations(page);
    return new Workbench(page, folder);
  }

  constructor(page, folder) {
    this.#folder = folder;
    this.page = page;
    this.keyboard = page.keyboard;
    this.#centre = page.locator(".notifications-center.visible");
    this.fileSection = page.locator(".sidebar .pane").first();
    this.unsaved = page.locator('.activitybar .badge[aria-label*="unsaved"]').filter({ visible: true });
    this.input = page.locator(".quick-input-box input");
    this.editor = page.locator(".editor-group-container.active .editor-instance");
  }

  #find(selector, hasText, within = this.page) {
    return within.locator(selector, { hasText }).filter({ visible: true }).first();
  }

  status = (text) => this.#find('[id="goal-lsp.goal-lsp.status"]', text);
  progress = (text) => this.#find('[id="status.progress"]', text);
  toast = (text) => this.#find(".notification-list-item", text, this.#centre);
  dialog = (text) => this.#find(".monaco-dialog-box", text);
  tab = (text) => this.#find(".tab.active", text);
  row = (text) => this.#find(".monaco-list-row", text, this.fileSection);
  repositoryRow = (text) => this.#find(".monaco-list-row", text, this.page.locator(".sidebar .pane").nth(1));
  titleButton = (name) => this.page.locator(".editor-actions").getByRole("button", { name, exact: true });
  added = (text) => this.#find(".multiDiffEntry .modified .view-line", text);
  problem = (text) => this.#find(".markers-panel .monaco-list-row", text);
  lens = (text) => this.#find(".codelens-decoration a", text, this.editor);
  prompt = (text) => this.#find(".quick-input-widget", text);

  /** Toasts hide themselves after a while, so notifications are read in their centre. */
  async see(message) {
    let looks = 0;
    await until(`a notification says ${message}`, async () => {
      if (!(await this.#centre.isVisible())) {
        await this.page.locator('[id="status.notifications"]').click();
      }
      if (await this.toast(message).isVisible()) {
        return true;
      }
      // One that arrives in a full centre lies above what is drawn, until the centre is opened again.
      if (++looks % 20 === 0) {
        await this.#closeCentre("hide");
      }
      return false;
    });
  }

  async respond(message, button) {
    await this.see(message);
    await this.toast(message).getByRole("button", { name: button, exact: true }).click();
    await this.#closeCentre("hide");
  }

  async dismiss(message) {
    await this.see(message);
    await this.#closeCentre("clear-all");
  }

  /** The centre may have closed itself, and a real click would take the focus from a prompt. */
  async #closeCentre(button) {
    await this.#centre.locator(`.codicon-notifications-${button}`).evaluateAll(([found]) => found?.click());
  }

  async editorMenu(submenu, title) {
    const item = (name) => this.page.getByRole("menuitem", { name, exact: true });
    await this.keyboard.press("Shift+F10");
    await item(submenu).hover();
    await item(title).hover();
    await this.keyboard.press("Enter");
  }

  async command(title) {
    await this.#quickly(`>${title}`, title);
  }

  /** A whole path finds a new file at once, where a name would wait for VS Code's index. */
  async openFile(path) {
    const name = basename(path);
    await this.#quickly(join(this.#folder, path), name);
    await this.tab().getByText(name, { exact: true }).waitFor();
    await this.editor.locator(".view-line").first().waitFor();
  }

  /** One click in the explorer opens a file in a preview tab. */
  async clickFile(name) {
    await this.keyboard.press("Control+Shift+e");
    await this.page.locator(`.explorer-folders-view .monaco-list-row[aria-label^="${name}"]`).click();
    await this.tab(name).waitFor();
  }

  /** A row shows its buttons only under the pointer, and a redraw may move it away. */
  async rowButton(row, name) {
    await until(`${row} takes a click on ${name}`, async () => {
      await row.hover();
      const click = row.getByRole("button", { name }).click({ timeout: 8000 });
      return click.then(
        () => true,
        () => false,
      );
    });
  }

  /** A click is lost if the lenses are redrawn under it, so it is repeated until its effect is seen. */
  async clickLens(text, tookEffect) {
    // VS Code drops an update of the lenses when the editor loses the focus.
    await this.keyboard.press("Control+1");
    let again = 0;
    await until(`the lens ${text} takes a click`, async () => {
      if (again > 0 && (await tookEffect())) {
        return true;
      }
      if (Date.now() > again && (await this.lens(text).isVisible())) {
        await this.lens(text).click();
        again = Date.now() + 8000;
      }
    });
  }

  /** Waits until the multi-file diff has these files from top to bottom, each with its mark of A or D. */
  diffLists(...expected) {
    const headers = this.page.locator(".multiDiffEntry .header").filter({ visible: true });
    const listed = (all) =>
      all
        .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
        .map((header) =>
          [".title.modified .label-name", ".status"].map((part) => header.querySelector(part)?.textContent),
        )
        .map((parts) => parts.join(" ").trim());
    return until(`the diff lists ${expected}`, async () =>
      isDeepStrictEqual(await headers.evaluateAll(listed), expected),
    );
  }

  /** A file that is edited unseen gets its tab a moment later, and Save All passes over one with none. */
  async saveAll() {
    await insist("every file is saved", async (limit) => {
      await this.command("File: Save All Files");
      await this.unsaved.waitFor({ state: "detached", ...limit });
    });
    await this.isSaved();
  }

  async isSaved() {
    await this.page.locator(".tab.dirty").first().waitFor({ state: "detached" });
  }

  async showGoals() {
    await this.status().click();
  }

  async reload() {
    const loaded = this.page.waitForEvent("load");
    await this.command("Developer: Reload Window");
    await loaded;
    await stopAnimations(this.page);
  }

  /** The palette lists what is available as it opens, and closes if the focus moves. So it is opened until the entry is clicked. */
  async #quickly(query, label) {
    const entry = this.#entry(label);
    await insist(`the palette has ${label}`, async (limit) => {
      await this.keyboard.press("F1");
      try {
        await this.input.fill(query, limit);
        await entry.waitFor(limit);
        await entry.click({ timeout: 8000 });
      } catch (error) {
        await this.keyboard.press("Escape");
        throw error;
      }
    });
  }

  #entry(label) {
    return this.#find(".quick-input-list .label-name", new RegExp(`^\\s*${label.replace(/[.()]/g, "\\$&")}$`));
  }

  async pick(label) {
    await this.#entry(label).click();
  }

  /** Answers the input box whose placeholder, title or prompt has the given text. */
  async answer(asked, text) {
    await this.prompt(asked)
      .or(this.page.getByPlaceholder(asked).filter({ visible: true }))
      .first()
      .waitFor();
    if (text !== undefined) {
      await this.input.fill(text);
    }
    await this.input.press("Enter");
  }

  async codeAction(title) {
    await this.focusEditor();
    await this.codeActionHere(title);
  }

  /** Takes a code action at the cursor. `seen` is called while the menu is open. */
  async codeActionHere(title, seen) {
    const action = this.#find(".action-widget .monaco-list-row", title);
    // The request that VS Code makes on its own after a click can overtake this one.
    await insist(`the code actions have ${title}`, async (limit) => {
      await this.keyboard.press("Control+.");
      await action.waitFor(limit);
    });
    // An overlay takes clicks until the mouse has moved.
    await action.hover({ force: true });
    await seen?.();
    await action.click();
  }

  /** The click is forced because the cursor may be in its way. */
  async focusEditor() {
    await this.editor
      .locator(".view-line")
      .first()
      .click({ position: { x: 1, y: 5 }, force: true });
  }

  async text() {
    const lines = await this.editor
      .locator(".view-line")
      .evaluateAll((all) => all.sort((a, b) => a.offsetTop - b.offsetTop).map((line) => line.textContent));
    return lines.join("\n").replaceAll("\u00a0", " ");
  }

  async hasText(expected) {
    await until(`the editor has ${JSON.stringify(expected)}`, async () => (await this.text()) === expected);
  }
}
