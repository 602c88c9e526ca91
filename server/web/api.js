// Calls the routes of docs/http.md, as the account whose key came in the link: /_driftrig/#key=KEY

const STORED_KEY = "driftrig-key";

/** A refusal, with AWS's code where AWS refused. The code is "Unreachable" if nothing answered. */
export class ApiError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** Moves the key out of the address bar, which may be on a projector. Tells whether there was one. */
function takeKey() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key === null) return false;
  sessionStorage.setItem(STORED_KEY, encodeURIComponent(key));
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

takeKey();
addEventListener("hashchange", () => takeKey() && location.reload());

/**
 * @param {string} route
 * @param {Record<string, string | number | undefined>} query members that are undefined are left out
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
async function send(route, query, options) {
  const url = new URL(route, import.meta.url);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) url.searchParams.set(name, String(value));
  }
  const key = sessionStorage.getItem(STORED_KEY);
  let reply, body;
  try {
    reply = await fetch(url, {
      ...options,
      cache: "no-store",
      headers: key ? { "X-Driftrig-Key": key } : {},
    });
    body = await reply.json();
  } catch {
    throw new ApiError("Unreachable", "driftrig is not answering. Is it still running?");
  }
  if (!reply.ok) throw new ApiError(body.error.code, body.error.message);
  return body;
}

/** @param {string} route @param {Record<string, string | number | undefined>} query */
export function get(route, query = {}) {
  return send(route, query, {});
}

/** @param {string} route @param {object} body @param {Record<string, string | undefined>} query */
export function post(route, body = {}, query = {}) {
  return send(route, query, { method: "POST", body: JSON.stringify(body) });
}
