import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const key = "sk-test-0123456789";

/** An OpenAI-compatible server on loopback. Its judge is easily pleased; the test writes each candidate by hand. */
export class ScriptedModel {
  /** Every request, as `{ url, authorization }`. */
  requests = [];
  /** Requests for a candidate that await their reply, as `{ prompt, reply(code), say(text) }`. */
  waiting = [];
  /** While it is set, as `{ status, message }`, every request gets this answer. */
  refusal;
  #server = createServer((request, response) => this.#serve(request, response).catch(() => response.destroy()));

  /** Listens again at the same address after a stop. */
  async start() {
    await once(this.#server.listen(this.origin ? Number(new URL(this.origin).port) : 0, "127.0.0.1"), "listening");
    this.origin = `http://127.0.0.1:${this.#server.address().port}`;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #serve(request, response) {
    const { url, headers } = request;
    this.requests.push({ url, authorization: headers.authorization });
    const send = (status, body) =>
      response
        .writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" })
        .end(JSON.stringify(body));
    if (url === "/empty/v1/models") {
      return send(200, { data: [] });
    }
    if (!url.startsWith("/v1/")) {
      return send(404, { error: { message: "not found" } });
    }
    if (this.refusal) {
      return send(this.refusal.status, { error: { message: this.refusal.message } });
    }
    if (headers.authorization !== `Bearer ${key}`) {
      return send(401, { error: { message: "Incorrect API key" } });
    }
    if (url === "/v1/models") {
      return send(200, { data: [{ id: "scripted-small" }, { id: "scripted-large" }] });
    }

    const prompt = (await json(request)).messages.map(({ content }) => content).join("\n");
    const say = (content) => {
      const chunk = { choices: [{ index: 0, delta: { content }, finish_reason: "stop" }] };
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
    };
    if (prompt.startsWith("You edit ")) {
      const call = { prompt, say, reply: (code) => say(`\`\`\`\n${code}\`\`\``) };
      this.waiting.push(call);
      response.on("close", () => {
        this.waiting = this.waiting.filter((other) => other !== call);
      });
    } else if (prompt.includes('{"verdicts"')) {
      const ids = new Set(Array.from(prompt.matchAll(/^- (\w+\/\w+): /gm), ([, id]) => id));
      // No starting text of the tests may be judged met, so each is marked.
      const verdict = prompt.includes("# unfinished\n") && !prompt.includes("-# unfinished\n") ? "unmet" : "met";
      say(
        JSON.stringify({ verdicts: [...ids].map((id) => ({ id, reason: `It is ${verdict}.`, quote: "", verdict })) }),
      );
    } else {
      say("Look at the base case.");
    }
  }
}
