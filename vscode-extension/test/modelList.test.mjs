import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { importSource } from "./source.mjs";

const { listModels } = await importSource("modelList.ts");

/** Serves what `answer` makes of a request's headers: a status, a body and any headers. */
async function serve(t, answer) {
  const requests = [];
  const server = createServer(({ url, headers }, response) => {
    requests.push(url);
    const [status, body, sent] = answer(headers);
    response.writeHead(status, sent).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return { server, requests, host, url: `http://${host}/v1/` };
}

function anthropic(headers) {
  if (!headers["anthropic-version"]) {
    return [400, { error: { message: "anthropic-version: header is required" } }];
  }
  return headers["x-api-key"] === "sk-right"
    ? [200, { data: [{ id: "small" }, { id: "large" }] }]
    : [401, { error: { message: "invalid x-api-key" } }];
}

test("a list that refuses the Bearer header is asked again with x-api-key", async (t) => {
  const { url, host, requests } = await serve(t, anthropic);
  assert.deepEqual((await listModels(url, "sk-right")).names, ["large", "small"]);
  assert.deepEqual(requests, ["/v1/models", "/v1/models"]);
  assert.equal((await listModels(url, "sk-wrong")).fault, `${host} answered HTTP 401: invalid x-api-key`);
});

test("a refusal of the key is given in the server's words, without the key", async (t) => {
  const { url, host } = await serve(t, ({ authorization }) => [
    401,
    { error: { message: authorization ? `Incorrect API key:\n${authorization.slice(7)}` : "Missing bearer" } },
  ]);
  assert.equal((await listModels(url, "sk-wrong")).fault, `${host} answered HTTP 401: Incorrect API key: [key]`);
});

for (const [answer, fault] of [
  [[503, "<html>down</html>"], "answered HTTP 503: Service Unavailable"],
  [[429, [{ error: { message: "Quota exceeded" } }]], "answered HTTP 429: Quota exceeded"],
  [[404, { detail: "No such route" }], "answered HTTP 404: No such route"],
  [[302, "", { location: "/elsewhere" }], "answered HTTP 302: Found"],
  [[200, { data: null }], "lists no models"],
]) {
  test(`a server that ${fault} is asked once`, async (t) => {
    const { url, host, requests } = await serve(t, () => answer);
    assert.equal((await listModels(url, "sk-right")).fault, `${host} ${fault}`);
    assert.deepEqual(requests, ["/v1/models"]);
  });
}

test("a server that is down is named", async (t) => {
  const { url, host, server } = await serve(t, anthropic);
  await once(server.close(), "close");
  assert.equal((await listModels(url, "")).fault, `${host} did not answer: connect ECONNREFUSED ${host}`);
});
