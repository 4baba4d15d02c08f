// Asks a resident a question. It is a control, since it may cost a model call.

import { post } from "../api.js";
import { el, fill } from "../dom.js";
import { authorTag, eventRow } from "./parts.js";

/** @param {import("./room.js").Show} show */
export function interviewBox(show) {
  const question = el("input", {
    id: "question",
    maxlength: "500",
    required: "",
    autocomplete: "off",
    placeholder: "Ask them something",
    "aria-label": "A question",
  });
  const [submit, answer] = [el("button", { class: "accent" }, "Ask"), el("div", { id: "answer", role: "status" })];
  const form = el("form", { class: "picker" }, question, submit);
  const element = el("section", { hidden: "" }, form, answer);
  let resident = "";

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const asked = resident;
    submit.disabled = true;
    fill(answer, el("p", { class: "meta" }, "Thinking…"));
    const reply = await post(`agent/${encodeURIComponent(asked)}/ask?tick=${show.player.toldTick}`, {
      question: question.value,
    }).catch((error) => error);
    submit.disabled = false;
    if (asked !== resident) return;
    if (reply instanceof Error) return fill(answer, el("p", { class: "error" }, reply.message));
    const recalled = reply.recalled.map((/** @type {import("../types.js").TownEvent} */ one) => eventRow(show, one));
    fill(
      answer,
      el("p", { class: "lead" }, `“${reply.answer}” `, authorTag(reply.by)),
      el("ul", { class: "events" }, ...recalled),
    );
  });

  return {
    element,
    allow: (/** @type {boolean} */ allowed) => (element.hidden = !allowed),
    /** @param {string} id */
    choose(id) {
      [resident, question.value] = [id, ""];
      fill(answer);
    },
  };
}
