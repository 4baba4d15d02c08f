// The server: its routes, and the socket that reconnects by itself.

const LONGEST_WAIT_MS = 2000;

// The token is kept for this tab and taken out of the address, so that a link to a tick does not carry it.
const offered = new URLSearchParams(location.search).get("token");
if (offered) {
  sessionStorage.setItem("token", offered);
  history.replaceState(null, "", location.pathname + location.hash);
}
const token = sessionStorage.getItem("token");

/** @typedef {Record<string, string | number | boolean | number[] | undefined>} Query */

/**
 * @param {string} path
 * @param {Query} query
 * @returns {Promise<any>}
 */
export function get(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, values]) => [values ?? []].flat().map((one) => [name, `${one}`]));
  return answerOf(fetch(`/api/${path}?${new URLSearchParams(pairs)}`));
}

/**
 * @param {string} path
 * @param {object} body
 * @returns {Promise<any>}
 */
export function post(path, body = {}) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  return answerOf(
    fetch(`/api/${path}`, { method: "POST", headers, body: body instanceof Blob ? body : JSON.stringify(body) }),
  );
}

/** @param {Promise<Response>} request */
async function answerOf(request) {
  const response = await request.catch(() => Promise.reject(new Error("The town cannot be reached.")));
  const answer = await response.json().catch(() => ({}));
  if (!response.ok)
    throw new Error(answer.message ?? answer.detail ?? `The town could not answer (HTTP ${response.status}).`);
  return answer;
}

/**
 * @param {(message: any) => void} onMessage
 * @param {() => void} onLost
 */
export function listen(onMessage, onLost, waitMs = 250) {
  const address = new URL("/ws", location.href.replace(/^http/, "ws"));
  if (token) address.searchParams.set("token", token);
  const socket = new WebSocket(address);
  socket.onmessage = (event) => {
    waitMs = 250;
    onMessage(JSON.parse(event.data));
  };
  socket.onclose = () => {
    onLost();
    setTimeout(() => listen(onMessage, onLost, Math.min(2 * waitMs, LONGEST_WAIT_MS)), waitMs);
  };
}
