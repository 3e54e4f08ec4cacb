/** The names of a server's models, or why it gave none. */
export interface ModelList {
  names: string[];
  fault?: string;
  /** The HTTP status of a refusal. */
  status?: number;
}

const maxFaultLength = 300;

/** Lists the models at an address. The key goes to that address alone, so a redirect is not followed. */
export async function listModels(baseUrl: string, key: string): Promise<ModelList> {
  const url = `${baseUrl.replace(/\/+$/, "")}/models`;
  let list = await ask(url, key ? { authorization: `Bearer ${key}` } : {});
  if (key && [400, 401, 403].includes(list.status ?? 0)) {
    // Anthropic takes a Bearer header for chat, but not for its list.
    const second = await ask(url, { "x-api-key": key, "anthropic-version": "2023-06-01" });
    // Other servers only miss the Bearer header the second time, so their first refusal says more.
    list = !second.fault || (list.status === 400 && second.status === 401) ? second : list;
  }
  const fault = key ? list.fault?.replaceAll(key, "[key]") : list.fault;
  return { ...list, fault: fault?.replace(/\s+/g, " ").slice(0, maxFaultLength) };
}

async function ask(url: string, headers: Record<string, string>): Promise<ModelList> {
  const { host } = new URL(url);
  try {
    const response = await fetch(url, { headers, redirect: "manual", signal: AbortSignal.timeout(15_000) });
    const body: unknown = await response.json().catch(() => undefined);
    if (!response.ok) {
      const { status, statusText } = response;
      return { names: [], status, fault: `${host} answered HTTP ${status}: ${complaintIn(body) ?? statusText}` };
    }
    const models = Array.isArray(body) ? body : field(body, "data");
    const ids = Array.isArray(models) ? models.map((model) => field(model, "id")) : [];
    const names = ids.filter((id) => typeof id === "string").sort();
    return names.length > 0 ? { names } : { names, fault: `${host} lists no models` };
  } catch (error) {
    const cause = field(error, "cause");
    const why = field(cause, "message") || field(cause, "code") || field(error, "message");
    return { names: [], fault: `${host} did not answer: ${why}` };
  }
}

/** Servers put their words in `error.message`, `error`, `message` or `detail`, and Gemini wraps them in a list. */
function complaintIn(body: unknown): string | undefined {
  const first = Array.isArray(body) ? body[0] : body;
  const error = field(first, "error");
  const places = [field(error, "message"), error, field(first, "message"), field(first, "detail")];
  return places.find((words) => typeof words === "string");
}

function field(value: unknown, name: string): unknown {
  return typeof value === "object" && value !== null ? Reflect.get(value, name) : undefined;
}
