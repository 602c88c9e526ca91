// The console: tabs, search and paging around a list or the network, with details and the timeline
// beside them. It polls the journal, and redraws when something has changed.

import { get } from "./api.js";
import { Detail } from "./detail.js";
import { el, fill } from "./dom.js";
import { Journal } from "./journal.js";
import { KINDS } from "./kinds.js";
import { drawList } from "./list.js";
import { drawNetwork } from "./network.js";
import { Timeline } from "./timeline.js";
import { openVerb } from "./verb.js";

const POLL_MS = 500;
const TYPING_MS = 150;
const NETWORK = "network";

/** Fills the element with a live console. @param {HTMLElement} element */
export function mountConsole(element) {
  const app = new Console();
  element.append(
    el("link", { rel: "stylesheet", href: new URL("console.css", import.meta.url).href }),
    app.element,
  );
  app.watch();
  return app;
}

export class Console {
  journal = new Journal();
  /** @type {import("./verb.js").Verb[]} */
  verbs = [];
  region = "us-east-1";
  /** Until someone chooses a region, the console goes where the changes are. */
  following = true;
  tab = NETWORK;
  /** The ID that each page so far starts after. @type {string[]} */
  pages = [];
  /** Numbers the requests for a view, so that a slow reply cannot overwrite a later one. */
  asked = 0;
  typing = 0;

  tabs = el("nav", { class: "tabs", "aria-label": "Resources" });
  /** @type {HTMLSelectElement} */
  regions = el("select", { "aria-label": "Region", onchange: () => this.chooseRegion(this.regions.value) });
  search = el("input", {
    type: "search",
    "aria-label": "Search",
    placeholder: "Search names, IDs, tags, addresses  ( / )",
    oninput: () => this.searchSoon(),
  });
  anyVerb = el("button", { onclick: () => openVerb(this, this.verbs) }, "Any verb…");
  account = el("span", { class: "muted" });
  trouble = el("p", { class: "error", role: "alert" });
  status = el("span", { class: "status", role: "status" });
  view = el("div", { class: "view" });
  pager = el("div", { class: "row" });
  detail = new Detail(this);
  timeline = new Timeline(this);
  element = el(
    "div",
    { class: "console" },
    el(
      "div",
      { class: "panes" },
      el(
        "section",
        { class: "browser", "aria-label": "The cloud" },
        this.tabs,
        el("div", { class: "row" }, this.regions, this.search, this.anyVerb),
        this.trouble,
        this.view,
        el("div", { class: "row" }, this.pager, this.status, el("span", { class: "spacer" }), this.account),
      ),
      el("aside", {}, this.detail.element, this.timeline.element),
    ),
  );

  async watch() {
    document.addEventListener("keydown", (event) => this.onKey(event));
    for (;;) {
      const start = performance.now();
      if (!document.hidden) await this.poll();
      // The server has one thread, and a costly search must leave most of it to Terraform.
      const pause = Math.max(POLL_MS, Math.min(4 * (performance.now() - start), 10 * POLL_MS));
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }

  async poll() {
    try {
      if (!this.verbs.length) this.verbs = (await get("verbs")).verbs;
      const changed = await this.journal.update();
      if (!changed && !this.trouble.textContent) return;
      this.trouble.textContent = "";
      if (this.following) this.moveTo(this.journal.activeRegion() ?? this.region);
      this.account.textContent = `Account ${this.journal.account}`;
      this.drawRegions();
      this.timeline.draw();
      await Promise.all([this.drawView(), this.detail.refresh()]);
    } catch (error) {
      this.complain(error);
    }
  }

  /** The next poll tries again. @param {unknown} error */
  complain(error) {
    const message = error instanceof Error ? error.message : String(error);
    if (this.trouble.textContent !== message) this.trouble.textContent = message;
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const target = /** @type {Element} */ (event.target);
    if (!this.element.offsetParent || target.closest("input, textarea, select, dialog")) return;
    if (event.key === "Escape") this.detail.close();
    if (event.key === "/") {
      event.preventDefault();
      this.search.focus();
    }
  }

  /** @param {string} region */
  moveTo(region) {
    if (region !== this.region) this.pages = [];
    this.region = region;
  }

  /** @param {string} region */
  chooseRegion(region) {
    this.following = false;
    this.moveTo(region);
    this.drawView();
  }

  /** @param {string} tab @param {string} search */
  show(tab, search = "") {
    this.tab = tab;
    this.search.value = search;
    this.turnTo([]);
  }

  /** @param {string[]} pages */
  async turnTo(pages) {
    this.pages = pages;
    await this.drawView();
    this.view.scrollTop = 0;
  }

  searchSoon() {
    clearTimeout(this.typing);
    this.typing = setTimeout(
      () => this.show(this.tab === NETWORK ? "instance" : this.tab, this.search.value),
      TYPING_MS,
    );
  }

  drawRegions() {
    const regions = [...new Set([...this.journal.regions, this.region])].sort();
    const shown = [...this.regions.options].map((option) => option.value);
    if (String(shown) !== String(regions))
      fill(
        this.regions,
        regions.map((region) => el("option", {}, region)),
      );
    this.regions.value = this.region;
  }

  drawTabs() {
    const titles = [[NETWORK, "Network"], ...Object.entries(KINDS).map(([type, kind]) => [type, kind.title])];
    fill(
      this.tabs,
      titles.map(([tab, title]) =>
        el(
          "button",
          { "data-key": tab, "aria-current": tab === this.tab && "page", onclick: () => this.show(tab) },
          title,
        ),
      ),
    );
  }

  async drawView() {
    this.drawTabs();
    const { tab, region } = this;
    const ticket = ++this.asked;
    const query = { region, after: this.pages.at(-1), type: tab, search: this.search.value };
    const page = await get(tab === NETWORK ? "network" : "resources", query).catch((error) =>
      this.complain(error),
    );
    if (!page || ticket !== this.asked) return;
    fill(
      this.view,
      tab === NETWORK ? drawNetwork(this, page.vpcs) : drawList(this, KINDS[tab], page.resources),
    );
    this.drawPager(page.next);
  }

  /** @param {string | undefined} next */
  drawPager(next) {
    const { pages } = this;
    this.pager.hidden = !next && !pages.length;
    fill(
      this.pager,
      el(
        "button",
        { "data-key": "previous", disabled: !pages.length, onclick: () => this.turnTo(pages.slice(0, -1)) },
        "Previous page",
      ),
      el("span", {}, `Page ${pages.length + 1}`),
      el(
        "button",
        { "data-key": "next", disabled: !next, onclick: () => next && this.turnTo([...pages, next]) },
        "Next page",
      ),
    );
  }

  /**
   * A button that opens a resource's details.
   * @param {string} id @param {string} classes @param {...import("./dom.js").Child} label
   */
  opener(id, classes, ...label) {
    return el(
      "button",
      { class: classes, title: id, "data-key": id, onclick: () => this.detail.open(id) },
      ...label,
    );
  }

  /** A badge for a resource whose last change was by hand. @param {string} id */
  mark(id) {
    const actor = this.journal.byHand.get(id);
    return (
      actor !== undefined && el("span", { class: "badge hand", title: `Last changed by ${actor}` }, "by hand")
    );
  }
}
