// The meeting room: calling a meeting, following it as it is spoken, and the saved ones.

import { get, post } from "../api.js";
import { button, el, fill, show as showText } from "../dom.js";
import { createGraph } from "./graph.js";
import { saveAs, speakerOf, summaryOf, transcriptRows } from "./meeting-minutes.js";
import { meetingSetup } from "./meeting-setup.js";
import { changeDetector } from "./parts.js";

/** @typedef {{busy: boolean, meeting: string | null, progress: number, note: string, thinking: string[], previews: Record<string, string>}} Sitting */

const BUSY_MS = 200;
const IDLE_MS = 1000;
const GRAPH_ZOOM = 0.8;

/** @param {import("./room.js").Show} show */
export function meetingsPanel(show) {
  /** @type {import("./meeting-minutes.js").Minutes | null} */ let minutes = null;
  /** @type {Sitting} */ let sitting = {
    busy: false,
    meeting: null,
    progress: 0,
    note: "",
    thinking: [],
    previews: {},
  };
  /** @type {string | null} */ let chosen = null;
  let [allowed, fault] = [false, ""];
  const changed = changeDetector();
  const isLive = () => sitting.busy && minutes?.id === sitting.meeting;

  const graph = createGraph(
    "meeting-graph",
    {
      people: () => minutes?.plan.members ?? [],
      speaking: () =>
        !isLive() ? [] : sitting.thinking.length ? sitting.thinking : [minutes?.history.at(-1)?.speaker ?? ""],
      atlas: () => (minutes?.id.startsWith("town-") ? show.television.atlas : null),
    },
    () => {},
    GRAPH_ZOOM,
  );
  const setup = meetingSetup(steer);
  const [note, title, terms] = [el("p", { role: "status" }), el("h3"), el("p", { class: "meta" })];
  const [transcript, previews] = [el("ul", { class: "chat", id: "transcript" }), el("ul", { class: "chat preview" })];
  const [summary, saved] = [el("section", { id: "summary" }), el("div", { class: "rows" })];
  const cancel = button("Cancel this reply", () => steer(post("meetings/now/cancel")));
  const stop = button("Stop and sum up", () => steer(post("meetings/now/stop")), { class: "accent" });
  const resume = button("Go on with it", () => steer(post(`meetings/${minutes?.id}/resume`)));
  const files = [
    button("Export JSON", () => saveAs(`${minutes?.id}.json`, JSON.stringify(minutes, null, 1))),
    button("Markdown", () => saveAs(`${minutes?.id}.md`, minutes?.markdown ?? "")),
  ];
  const actions = el("div", { class: "picker actions" }, stop, cancel, resume, ...files);
  const shown = el("article", {}, title, terms, graph.element, transcript, previews, summary);
  const calling = el("details", { open: "" }, el("summary", {}, "Call a meeting"), setup.element);
  const element = el("div", { class: "meetings" }, calling, note, shown, actions, saved);

  /** @param {Promise<unknown>} request */
  function steer(request) {
    request.then(
      () => ([fault, chosen, calling.open] = ["", null, false]),
      (error) => (fault = error.message),
    );
  }

  async function look() {
    sitting = await get("meetings/now");
    const wanted = chosen ?? sitting.meeting;
    if (changed([wanted, sitting.meeting, sitting.busy, sitting.busy && sitting.progress])) await load(wanted);
    setup.offer(show.player.live?.frame.figures ?? []);
    showText(note, fault || sitting.note || (sitting.busy && !sitting.meeting && "Waiting for the tick in hand."));
    note.className = sitting.busy && !fault ? "meta" : "fault";
    calling.hidden = !allowed || sitting.busy;
    stop.hidden = !allowed || !sitting.busy;
    cancel.hidden = !allowed || !isLive() || !sitting.thinking.length;
    resume.hidden = !allowed || sitting.busy || !minutes;
    for (const part of [shown, ...files]) part.hidden = !minutes;
    const typing = (/** @type {string} */ id) =>
      minutes && el("li", {}, el("div", {}, ...speakerOf(minutes, id), el("p", {}, `${sitting.previews[id] ?? ""}…`)));
    fill(previews, ...(isLive() ? sitting.thinking.map(typing) : []));
  }

  /** @param {string | null} id */
  async function load(id) {
    /** @type {{id: string, time: string, goal: string, messages: number, ended: boolean}[]} */
    const listed = await get("meetings");
    const rows = listed.toReversed().map((one) => {
      const about = `${one.id} · ${one.messages} message${one.messages === 1 ? "" : "s"}${one.ended ? "" : " · open"}`;
      return button([el("b", {}, one.goal), el("small", {}, about)], () => (chosen = one.id), { "data-key": one.id });
    });
    fill(saved, rows.length > 0 && el("h3", {}, "Saved meetings"), ...rows);
    // A meeting that has only just opened may not be committed yet.
    const found = listed.some((one) => one.id === id) ? await get(`meetings/${id}`) : null;
    const before = minutes;
    if (!(minutes = found)) return void (id && changed(null));
    title.textContent = minutes.settings.goal;
    terms.textContent = `${minutes.settings.pattern} · ${minutes.history.length} of ${minutes.settings.max_turns} turns`;
    fill(transcript, ...transcriptRows(show, minutes));
    transcript.scrollTop = transcript.scrollHeight;
    fill(summary, ...summaryOf(minutes));
    if (before?.id === minutes.id) return;
    graph.setTies(minutes.plan.links.map(({ member, ...link }) => ({ resident: member, trust: link.warmth, ...link })));
  }

  async function keepLooking() {
    if (!element.hidden && !document.hidden) await look().catch(() => changed(null));
    setTimeout(keepLooking, sitting.busy ? BUSY_MS : IDLE_MS);
  }
  for (const part of [shown, calling, ...actions.children]) part.toggleAttribute("hidden", true);
  setTimeout(keepLooking);

  return {
    element,
    graph,
    refresh: async (/** @type {boolean} */ redraw) => redraw && look(),
    allow: (/** @type {boolean} */ may) => (allowed = may),
  };
}
