// The lesson page. It follows the workshop's view, and sends nothing but the names of moves.

import { ApiError, get, post } from "./api.js";
import { mountConsole } from "./console.js";
import { el, fill } from "./dom.js";
import { codeListing, runningCard, takenCard, welcomeCard } from "./lesson_cards.js";
import { offer } from "./lesson_offer.js";

/** @typedef {import("./lesson_cards.js").View} View */

const POLL_MILLISECONDS = 150;
// Going back restarts the server, so a moment's silence is no news.
const PATIENCE_IN_POLLS = 15;

/** @param {string} name */
const part = (name) => /** @type {HTMLElement} */ (document.getElementById(`lesson-${name}`));

/** @type {View | undefined} */
let shown;
/** The cards of the steps taken, kept so that an update leaves their open details alone. @type {HTMLElement[]} */
const cards = [];

/** @param {string} chosen */
function showBeside(chosen) {
  const tabs = Object.entries({ code: "Terraform code", console: "Console" }).map(([name, label]) => {
    part(name).hidden = name !== chosen;
    const attributes = { "aria-pressed": String(name === chosen), "data-key": name };
    return el("button", { ...attributes, onclick: () => showBeside(name) }, label);
  });
  fill(part("tabs"), tabs);
}

/** @param {string} move @param {string} [prediction] */
async function play(move, prediction) {
  try {
    await post("lesson", { move, prediction, turn: shown?.turn });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.code !== "OutOfTurn") fill(part("trouble"), error.message);
  }
}

/** @param {View} view */
function drawSteps({ steps, at, busy, live }) {
  const list = part("steps");
  const taken = steps.flatMap((step, i) =>
    step.result ? [(cards[i] ??= takenCard(step, step.result))] : [],
  );
  const running = busy === "running" && runningCard(steps[at], live);
  fill(list, taken.length || running ? taken : welcomeCard(), running);
  list.scrollTop = running ? list.scrollHeight : (taken.at(-1)?.offsetTop ?? 0) - 8;
}

/** Keeps the keyboard on the way forward, unless the learner has taken it elsewhere. @param {View} view */
function drawOffer(view) {
  fill(part("offer"), offer(view, play));
  const first = part("offer").querySelector("input, .primary");
  if (first instanceof HTMLElement && document.activeElement === document.body) first.focus();
}

/** @param {View} view */
function draw(view) {
  const { name, at, steps, code } = view;
  document.title = `${name} · driftrig`;
  fill(part("name"), name.replace(/^.*\/|\.drift$/g, ""));
  fill(part("place"), at < steps.length ? `Step ${at + 1} of ${steps.length}` : "Finished");
  part("progress").setAttribute("value", String(at / steps.length));
  drawOffer(view);
  drawSteps(view);
  if (JSON.stringify(code) !== JSON.stringify(shown?.code)) {
    fill(part("code"), codeListing(code));
    showBeside("code");
  }
  if (view.errand && at !== shown?.at) showBeside("console");
  shown = view;
}

async function follow() {
  const { take, busy } = await get("lesson");
  const isStale = busy === "rewinding";
  mountConsole(part("console"));
  for (let silences = 0; ; ) {
    try {
      const view = await get("lesson", { seen: shown?.revision });
      silences = 0;
      fill(part("trouble"));
      // A new take has a new cloud with a new journal, so the console must begin again too.
      if (view.steps && (isStale || view.take !== take) && !view.busy) return location.reload();
      if (view.steps) draw(view);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (++silences > PATIENCE_IN_POLLS) fill(part("trouble"), error.message);
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}

follow().catch((error) => {
  if (!(error instanceof ApiError)) throw error;
  fill(part("trouble"), error.message);
});
