// One lookup table's review: its cards, undo, the work kept in the browser, and saving.

function announce(message) {
  document.getElementById("announcer").replaceChildren(element("p", {}, message));
}

class Review {
  constructor(root) {
    this.root = root;
    this.data = JSON.parse(this.part("data").textContent);
    // Every local file may share one store, so it gets positions and no values. They mean
    // something only on the very same cards, which the fingerprint stands for.
    this.key = `bertsort_sql review ${this.data.fingerprint}`;
    this.isKept = true;
    this.restore();
    this.views = this.data.cards.map((_, at) => new CardView(this, at));
    for (const list of root.querySelectorAll("[data-group]")) {
      const views = this.views.filter((view) => view.card.group === list.dataset.group);
      list.replaceChildren(...views.map((view) => view.root));
    }
    this.part("undo").addEventListener("click", () => this.undo());
    this.part("save").addEventListener("click", () => this.save());
    addEventListener("storage", (event) => event.key === this.key && this.followOtherTab());
    addEventListener("beforeunload", (event) => !this.isKept && this.isUnsaved && event.preventDefault());
    for (const part of root.querySelectorAll("[data-needs-script]")) part.hidden = false;
    this.drawBar();
  }

  part(name) {
    return this.root.querySelector(`[data-part="${name}"]`);
  }

  get isUnsaved() {
    const saved = JSON.parse(this.saved) ?? this.data.cards.map(fittedState);
    return overridesFile(this.data, this.states) !== overridesFile(this.data, saved);
  }

  get nDecided() {
    return this.data.cards.filter((card, at) => isDecided(card, this.states[at])).length;
  }

  restore() {
    const { cards } = this.data;
    Object.assign(this, { states: cards.map(fittedState), history: [], saved: null });
    try {
      const { states, history, saved } = JSON.parse(localStorage.getItem(this.key));
      const all = [...cards.map((_, at) => ({ at, state: states[at] })), ...history];
      if (all.every(({ at, state }) => isWhole(cards[at], state))) Object.assign(this, { states, history, saved });
    } catch {
      // Nothing is kept, or nothing that can be read: the review starts from the fit.
    }
  }

  keep() {
    const { states, history, saved } = this;
    try {
      localStorage.setItem(this.key, JSON.stringify({ states, history: history.slice(-200), saved }));
      this.isKept = true;
    } catch {
      this.isKept = false;
    }
    this.drawBar();
  }

  followOtherTab() {
    this.restore();
    for (const view of this.views) view.draw();
    this.drawBar();
  }

  change(at, state, message) {
    if (JSON.stringify(state) !== JSON.stringify(this.states[at])) this.history.push({ at, state: this.states[at] });
    this.put(at, state, message);
  }

  undo() {
    if (!this.history.length) return;
    const { at, state } = this.history.pop();
    const view = this.views[at];
    const focus = view.root.contains(document.activeElement) && document.activeElement.dataset.name;
    this.put(at, state, `Undid the last change to ${spoken(view.card.name)}.`);
    view.bringIntoSight();
    if (document.activeElement !== this.part("undo")) view.focus(focus);
  }

  put(at, state, message) {
    const progress = this.part("progress").textContent;
    this.states[at] = state;
    this.views[at].draw();
    this.keep();
    const now = this.part("progress").textContent;
    announce(now === progress ? message : `${message} ${now}.`);
    latest = this;
  }

  // After a flagged card comes the next one that awaits a check, and after the last, saving.
  goOnFrom(at) {
    if (!this.views[at].isFlagged) return;
    const next = [...this.views.slice(at), ...this.views].find((view) => view.awaitsACheck);
    if (!next) return this.part("save").focus();
    next.bringIntoSight();
    next.focus(`value-${next.state.steps[0]?.[0]}`);
  }

  refuseToSave(view) {
    view.bringIntoSight();
    view.focus("title"); // where the dialog gives it back
    this.part("obstacle").replaceChildren(element("b", {}, shown(view.card.name)), ": ", view.obstacle);
    this.part("refusal").showModal();
  }

  save() {
    const unfinished = this.views.find((view) => view.obstacle);
    if (unfinished) return this.refuseToSave(unfinished);
    const file = new Blob([overridesFile(this.data, this.states)], { type: "text/csv;charset=utf-8" });
    const link = element("a", { href: URL.createObjectURL(file), download: this.data.file_name });
    link.click();
    this.saved = JSON.stringify(this.states);
    this.keep();
    this.part("next").showModal();
  }

  drawBar() {
    const total = this.views.filter((view) => view.isFlagged || view.awaitsACheck).length;
    const left = this.views.filter((view) => view.awaitsACheck).length;
    const nothingLeft = total ? "All checked" : "Nothing to check";
    this.part("progress").textContent = left ? `${left} of ${total} left to check` : nothingLeft;
    this.part("meter").value = total ? (total - left) / total : 1;
    const { isUnsaved, nDecided } = this;
    let saving = this.saved ? "Saved" : "";
    if (isUnsaved) saving = `${nDecided ? plural(nDecided, "decision") : "Undone"}, not saved yet`;
    if (isUnsaved && !this.isKept) saving += ". This browser will not keep them, so save before you leave";
    this.part("saving").textContent = saving;
    this.part("undo").setAttribute("aria-disabled", !this.history.length);
    this.part("save").classList.toggle("primary", isUnsaved);
  }
}

const reviews = [...document.querySelectorAll(".review")].map((root) => new Review(root));
let latest = reviews[0];

addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key.toLowerCase() === "z";
  if (!isUndo || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  (reviews.find((review) => review.root.contains(document.activeElement)) ?? latest).undo();
});
