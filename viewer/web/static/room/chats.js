// The group chats, laid out as chats.

import { timeOf } from "../clock.js";
import { button, el, fill } from "../dom.js";
import { portrait } from "../tv/atlas.js";
import { authorTag, changeDetector, empty, feedSoFar, nameOf } from "./parts.js";
import { whyButton } from "./why.js";

/** @param {import("./room.js").Show} show */
export function chatsPanel(show) {
  const names = Object.keys(show.about.chats);
  const [picker, members, thread] = [
    el("div", { class: "picker" }),
    el("p", { class: "meta" }),
    el("ol", { class: "chat" }),
  ];
  const changed = changeDetector();
  let chat = names[0];

  /** @param {import("../types.js").TownEvent} message */
  function bubble({ id, actor, words, by, tick }) {
    const meta = el("div", { class: "meta" }, timeOf(show.about.clock, tick), authorTag(by), whyButton(show, id));
    const body = el("div", {}, el("b", {}, nameOf(show, actor ?? "")), el("p", {}, words), meta);
    return el("li", {}, portrait(show.television.atlas, actor ?? ""), body);
  }

  /** @param {boolean} redraw */
  async function refresh(redraw) {
    if (!chat) return fill(thread, empty("This town has no group chats."));
    const asked = chat;
    const messages = await feedSoFar(show, { chat, limit: 100 });
    if (asked !== chat || !changed([chat, messages], redraw)) return;
    const choose = (/** @type {string} */ name) => () => ((chat = name), refresh(true));
    fill(
      picker,
      ...names.map((name) => button(name, choose(name), { "aria-pressed": String(name === chat), "data-key": name })),
    );
    fill(
      members,
      show.about.chats[chat]
        .slice(0, 20)
        .map((id) => nameOf(show, id))
        .join(", "),
    );
    const atEnd = redraw || thread.scrollHeight - thread.scrollTop - thread.clientHeight < 60;
    fill(thread, ...(messages.length ? messages.map(bubble) : [empty("Nobody has posted yet.")]));
    if (atEnd) thread.scrollTop = thread.scrollHeight;
  }

  return { element: el("div", { class: "column" }, picker, members, thread), refresh };
}
