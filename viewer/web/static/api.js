// The server: its routes, and the socket that reconnects by itself.

const LONGEST_WAIT_MS = 5000;

// The token is kept for this tab and taken out of the address, so that a link to a moment does not carry it.
const offered = new URLSearchParams(location.search).get("token");
if (offered) {
  sessionStorage.setItem("token", offered);
  history.replaceState(null, "", location.pathname + location.hash);
}
const token = sessionStorage.getItem("token");

/**
 * @param {string} path
 * @param {Record<string, string | number | undefined>} query
 * @returns {Promise<any>}
 */
export function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return answerOf(fetch(`/api/${path}?${search}`));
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
  if (!response.ok) throw new Error(answer.message ?? answer.detail ?? `HTTP ${response.status}`);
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
