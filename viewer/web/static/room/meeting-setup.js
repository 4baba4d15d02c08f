// The form that calls a meeting, and the button that imports one.

import { post } from "../api.js";
import { el, fill } from "../dom.js";

const PATTERNS = {
  group: "Group: the model picks the speaker",
  sequential: "Sequential: a fixed order",
  concurrent: "Concurrent: everyone at once",
  handoff: "Handoff: whoever is most able",
  manager: "Manager: the first delegates",
};
const PROVIDERS = ["ollama", "embedded", "openai", "azure", "gemini", "openrouter", "offline"];
const MOST_OFFERED = 60;
const TICKED_AT_FIRST = 4;

/** @param {string} label @param {HTMLElement} control */
const field = (label, control) => el("label", {}, el("small", {}, label), control);

/** @param {Record<string, string>} options */
const choice = (options) =>
  el("select", {}, ...Object.entries(options).map(([value, label]) => el("option", { value }, label)));

/** @param {number} value @param {number} least @param {number} most */
const count = (value, least, most) =>
  el("input", { type: "number", value: `${value}`, min: `${least}`, max: `${most}`, required: "" });

/** @param {(request: Promise<unknown>) => void} onCalled */
export function meetingSetup(onCalled) {
  const goal = el("input", { maxlength: "400", required: "", placeholder: "Decide how to pay for the broken lift" });
  const cast = choice({ residents: "Residents", new: "A fresh team, planned for the goal" });
  const [pattern, turns, size] = [choice(PATTERNS), count(12, 1, 200), count(4, 2, 20)];
  const provider = choice({ "": "The town's own", ...Object.fromEntries(PROVIDERS.map((name) => [name, name])) });
  const fast = el("input", { type: "checkbox" });
  const [members, sizeField] = [el("div", { class: "members" }), field("Team size", size)];
  const file = el("input", { type: "file", accept: ".json,application/json" });
  const form = el(
    "form",
    { class: "setup" },
    field("Goal", goal),
    field("Cast", cast),
    members,
    sizeField,
    field("Pattern", pattern),
    el("div", { class: "picker" }, field("Turn cap", turns), field("Provider", provider)),
    el("label", { class: "tick" }, fast, "Fast mode: very short messages"),
    el("button", { class: "accent" }, "Call the meeting"),
    field("Or import an exported one", file),
  );
  sizeField.hidden = true;
  cast.addEventListener("change", () => (sizeField.hidden = !(members.hidden = cast.value === "new")));

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const fresh = cast.value === "new";
    const ticked = [...members.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
    if (!fresh && ticked.length < 2) return onCalled(Promise.reject(new Error("Tick two residents or more.")));
    const terms = { pattern: pattern.value, max_turns: turns.valueAsNumber, fast: fast.checked };
    const agenda = { goal: goal.value, members: fresh ? [] : ticked, ...terms };
    const team_size = fresh ? size.valueAsNumber : null;
    onCalled(post("meetings", { agenda, team_size, provider: provider.value || null }));
  });
  file.addEventListener("change", () => {
    for (const chosen of file.files ?? []) onCalled(post("meetings/import", chosen));
    file.value = "";
  });

  let offered = "";
  return {
    element: form,
    /** @param {{id: string, name: string}[]} residents */
    offer(residents) {
      if (offered === (offered = residents.map(({ id }) => id).join())) return;
      const boxes = residents.slice(0, MOST_OFFERED).map(({ id, name }, index) => {
        const box = el("input", { type: "checkbox", value: id });
        box.checked = index < TICKED_AT_FIRST;
        return el("label", { class: "tick" }, box, name);
      });
      fill(members, ...boxes);
    },
  };
}
