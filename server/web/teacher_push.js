// The form that makes one console change in every student's account.

import { post } from "./api.js";
import { el, fill } from "./dom.js";
import { isDestructive } from "./verb.js";

/** @typedef {import("./verb.js").Verb} Verb */
/** @typedef {import("./teacher_roster.js").Resource} Resource */

/** An input for each word of the verb's usage. The first is the target. @param {Verb} verb */
function fieldsFor(verb) {
  return verb.usage.split(" ").map((word, place) => {
    const optional = word.startsWith("[");
    const name = word.replace(/[[\].]/g, "");
    const label = place === 0 ? "Name tag of the target" : optional ? `${name} (optional)` : name;
    const list = place === 0 && "targets";
    return el(
      "label",
      {},
      label,
      el("input", { name: "word", required: !optional, list, autocomplete: "off" }),
    );
  });
}

/** @param {HTMLElement} place @param {Verb[]} verbs @param {() => unknown} onPushed */
export function mountPushForm(place, verbs, onPushed) {
  /** @type {Resource[]} */
  let known = [];
  const choice = el(
    "select",
    { name: "verb", onchange: showVerb },
    verbs.map(({ name }) => el("option", {}, name)),
  );
  const targets = el("datalist", { id: "targets" });
  const fields = el("div", { class: "row" });
  const help = el("p", { class: "muted" });
  const refusal = el("p", { class: "error", role: "alert" });
  const outcome = el("span", { role: "status" });
  const submit = el("button", { class: "primary" }, "Push to everyone");
  const verbLabel = el("label", {}, "Change", choice);
  const form = el("form", { onsubmit: push }, el("h2", {}, "Push a change"), fields, help, refusal, targets);
  form.append(el("div", { class: "row" }, submit, outcome));

  const chosen = () => verbs[choice.selectedIndex];

  function showTargets() {
    const { types } = chosen();
    const fitting = known.filter(({ type }) => !types || types.includes(type));
    const names = new Set(fitting.flatMap(({ name }) => name ?? []));
    fill(
      targets,
      [...names].sort().map((value) => el("option", { value })),
    );
  }

  function showVerb() {
    while (verbLabel.nextSibling) verbLabel.nextSibling.remove();
    fields.append(...fieldsFor(chosen()));
    fill(help, chosen().help);
    showTargets();
  }

  /** @param {SubmitEvent} event */
  async function push(event) {
    event.preventDefault();
    const args = [choice.value, ...new FormData(form).getAll("word").filter((word) => word !== "")];
    if (isDestructive(chosen()) && !confirm(`${args.join(" ")}, in every student's account?`)) return;
    fill(refusal);
    fill(outcome);
    submit.disabled = true;
    try {
      const { reached, missed } = await post("class/push", { args });
      fill(outcome, `It reached ${reached} of ${reached + missed.length}.`);
      onPushed();
    } catch (error) {
      fill(refusal, /** @type {Error} */ (error).message);
    }
    submit.disabled = false;
  }

  fields.append(verbLabel);
  showVerb();
  fill(place, form);
  return {
    /** Offers these resources' names as targets. @param {Resource[]} resources */
    suggest(resources) {
      known = resources;
      showTargets();
    },
  };
}
