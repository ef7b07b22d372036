// One card: draws its state, and turns clicks, keys and drags into edits.

const COLUMNS_IN_SIGHT = 4;

// The only way in which anything is drawn. A string child becomes a text node, never markup.
function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value !== null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

// Blanks at the ends are highlighted, or "Good " would look the same as "Good".
function shown(text) {
  const start = text.length - text.trimStart().length;
  const end = Math.max(start, text.trimEnd().length);
  const highlighted = (blanks) => blanks && element("span", { class: "blanks", title: "blank space" }, blanks);
  return element("bdi", { class: !text && "empty" }, highlighted(text.slice(0, start)), text.slice(start, end), highlighted(text.slice(end)));
}

function badgeIfNew({ is_new }, noun) {
  return is_new && element("mark", {}, `new ${noun}`);
}

function spoken(text) {
  return text.trim() ? `“${text}”` : "the blank value";
}

class CardView {
  constructor(review, at) {
    Object.assign(this, { review, at, card: review.data.cards[at] });
    this.opened = null; // the value whose buttons show
    this.showsAllColumns = false;
    this.root = element("article", { class: "panel card", "aria-label": this.card.name });
    this.draw();
  }

  get state() {
    return this.review.states[this.at];
  }

  get decision() {
    return decisionOn(this.card, this.state);
  }

  get obstacle() {
    return obstacleOn(this.card, this.state);
  }

  get isFlagged() {
    return ["new", "unsure"].includes(this.card.group);
  }

  get awaitsACheck() {
    const isUndecided = !this.decision && !hasNoColumnLeft(this.card, this.state);
    return (this.isFlagged && isUndecided) || this.obstacle !== null;
  }

  // `name` is what the control is known by from one drawing to the next.
  focus(name) {
    const usable = (each) => this.root.querySelector(`[data-name="${each}"]:not(:disabled)`);
    (usable(name) ?? usable(`value-${this.opened}`) ?? usable("title")).focus();
  }

  bringIntoSight() {
    this.root.closest("details")?.setAttribute("open", "");
    this.root.scrollIntoView({ block: "nearest" });
  }

  change(state, message, focus = document.activeElement.dataset.name) {
    this.review.change(this.at, state, message);
    this.focus(focus);
  }

  draw() {
    const { card, state } = this;
    const [tone, status] = this.status();
    this.root.dataset.tone = tone;
    this.root.classList.toggle("brief", !state.isScale && !card.is_scale);
    this.root.replaceChildren(
      element(
        "header",
        {},
        element("h4", { tabindex: -1, "data-name": "title" }, shown(card.title)),
        element("span", { class: "status" }, status),
      ),
      element("div", { class: "about" }, this.columns(), this.reasons()),
      state.isScale ? this.scale() : this.plainValues(),
      element("div", { class: "verdicts" }, this.outcome(), this.cardButtons()),
    );
  }

  status() {
    const { card, state, decision } = this;
    if (decision === NOT_A_SCALE || hasNoColumnLeft(card, state)) return ["done", "Not a scale"];
    if (this.obstacle) return ["unsure", "Please check"];
    if (decision) return ["done", decision === "confirmed" ? "Confirmed" : "Corrected"];
    return {
      new: ["unsure", "New"],
      unsure: ["unsure", "Please check"],
      confident: ["plain", "Looks right"],
      near_miss: ["plain", "Left out"],
      reviewed: ["done", card.is_scale ? "Reviewed before" : "Not a scale"],
      left_out: ["plain", "Left out"],
    }[card.group];
  }

  reasons() {
    const reasons = this.state.isScale === this.card.is_scale ? this.card.reasons : [];
    return this.decision !== NOT_A_SCALE && reasons.map((reason) => element("p", { class: "quiet" }, reason));
  }

  // It follows the values, since words that changed above them would shift their buttons.
  outcome() {
    if (this.obstacle) return element("p", { class: "note" }, this.obstacle);
    const outcome = {
      [NOT_A_SCALE]: "It will get no codes.",
      corrected: this.card.is_scale ? "The codes will change to those shown." : "It will get the codes shown.",
      confirmed: "The codes will stay as they are.",
    }[this.decision];
    return outcome && element("p", { class: "quiet" }, outcome);
  }

  columns() {
    const { card, state } = this;
    const rows = (column) => column.rows !== null && element("small", {}, plural(column.rows, "row"));
    if (card.columns.length === 1) {
      const [column] = card.columns;
      return element("p", { class: "columns" }, column.name !== card.title && shown(column.name), rows(column), badgeIfNew(column, "column"));
    }
    const items = card.columns.map((column, position) => {
      const box = element("input", {
        type: "checkbox",
        checked: !state.dropped.includes(position),
        "data-name": `column-${position}`,
        change: () => this.toggleColumn(position),
      });
      const name = element("span", {}, shown(column.label), " ", rows(column), badgeIfNew(column, "column"));
      return element("li", {}, element("label", {}, state.isScale && box, name));
    });
    const canFold = items.length > COLUMNS_IN_SIGHT + 1;
    const inSight = items.filter((_, position) => position < COLUMNS_IN_SIGHT || card.columns[position].is_new);
    const toggle = () => {
      this.showsAllColumns = !this.showsAllColumns;
      this.draw();
      this.focus("columns");
    };
    return element(
      "div",
      { class: "columns" },
      state.isScale && element("p", { class: "quiet" }, "Untick any column that is not a scale."),
      element("ul", {}, canFold && !this.showsAllColumns ? inSight : items),
      canFold &&
        this.button("columns", this.showsAllColumns ? "Show fewer" : `Show all ${items.length}`, toggle, {
          class: "link",
          "aria-expanded": String(this.showsAllColumns),
        }),
    );
  }

  plainValues() {
    const items = this.card.values.map((value) => element("li", {}, shown(value.text)));
    return element("ul", { class: "values chips", "aria-label": "Values" }, items);
  }

  scale() {
    const { state } = this;
    const codes = codesOf(this.card, state);
    const groups = [...state.steps, ...[...state.aside, ...state.waiting].map((value) => [value])];
    const most = Math.max(1, ...groups.map((group) => this.rowsOf(group)));
    const list = (values, label) =>
      element("ul", { "aria-label": label }, values.map((value) => this.row([value], "–", most)));
    const caption = (text) => element("p", { class: "caption" }, text);
    return element(
      "div",
      { class: "values" },
      caption("Least"),
      element(
        "ol",
        { class: "steps", "aria-label": "Values, from least to most" },
        state.steps.map((step, position) => this.row(step, +codes[position].toPrecision(6), most)),
      ),
      caption("Most"),
      element(
        "div",
        { class: "aside", "data-empty": !state.aside.length },
        caption(state.aside.length ? "Non-answers, which get no code" : "Drop a non-answer here"),
        list(state.aside, "Non-answers"),
      ),
      state.waiting.length > 0 &&
        element("div", { class: "waiting" }, caption("With no place yet"), list(state.waiting, "New values")),
      this.opened !== null && this.valueButtons(groupOf(state, this.opened)),
    );
  }

  rowsOf(group) {
    return group.reduce((sum, value) => sum + (this.card.values[value].rows ?? 0), 0);
  }

  row(group, code, most) {
    const [first] = group;
    const values = group.map((value) => this.card.values[value]);
    const isOpen = group.includes(this.opened);
    const unit = this.card.columns.length > 1 ? "answer" : "row"; // each row answers each column
    const bar = element("span", { class: "fraction" });
    bar.style.setProperty("--fraction", this.rowsOf(group) / most);
    const notes = this.state.confirmed ? [] : [...new Set(values.flatMap((value) => value.notes))];
    const row = element(
      "li",
      { "data-open": isOpen },
      element(
        "button",
        {
          type: "button",
          class: "value",
          "data-name": `value-${first}`,
          "aria-expanded": String(isOpen),
          "aria-describedby": "value-keys",
          tabindex: this.opened !== null && !isOpen && -1, // so that Tab leads to the open one's buttons
          click: () => this.open(isOpen ? null : first, first),
          keydown: (event) => this.onKey(event, first),
          pointerdown: (event) => watchDrag(event, row, (position) => this.dropAt(first, position)),
        },
        element("span", { class: "grip", "aria-hidden": "true" }),
        element("span", { class: "code" }, String(code)),
        element(
          "span",
          { class: "text" },
          values.flatMap((value, at) => [at > 0 && element("span", { class: "same" }, " = "), shown(value.text), badgeIfNew(value, "value")]),
          notes.map((note) => element("small", { class: "note" }, note)),
        ),
        values[0].rows !== null && element("span", { class: "rows" }, plural(this.rowsOf(group), unit), bar),
      ),
    );
    return row;
  }

  // They stand below the list, where they stay under the pointer while the value moves.
  valueButtons(group) {
    const [value] = group;
    const [at, last] = [stepOf(this.state, value), this.state.steps.length - 1];
    const buttons =
      at < 0
        ? [this.button("place", "Put on the scale", () => this.moveTo(value, last + 1, "up"))]
        : [
            this.button("up", "Move up", () => this.moveTo(value, at - 1, "up"), { disabled: at === 0 }),
            this.button("down", "Move down", () => this.moveTo(value, at + 1, "down"), { disabled: at === last }),
            this.button("above", "Merge with above", () => this.merge(value, at - 1), { disabled: at === 0 }),
            this.button("below", "Merge with below", () => this.merge(value, at + 1), { disabled: at === last }),
            ...(group.length > 1 ? group : []).map((each) =>
              this.button(`split-${each}`, ["Split off ", shown(this.card.values[each].text)], () => this.split(each)),
            ),
          ];
    if (!this.state.aside.includes(value)) {
      buttons.push(this.button("aside", "Non-answer", () => this.setAside(value)));
    }
    const closeOnEscape = (event) => event.key === "Escape" && this.open(null, value);
    return element(
      "div",
      { class: "buttons tools", role: "group", "aria-label": `Change ${this.nameOf(value)}`, keydown: closeOnEscape },
      element("p", {}, shown(this.card.values[value].text)),
      buttons,
    );
  }

  cardButtons() {
    const { card, state } = this;
    // Each of these brings another button under the pointer, which a double click must not press.
    const verdict = (name, label, act, attributes) => this.button(name, label, (event) => event.detail < 2 && act(), attributes);
    const restart = () => this.change(fittedState(card), "This card is back as it began.");
    const buttons = state.isScale
      ? [
          verdict("confirm", "Confirm", () => this.confirm(), { class: this.awaitsACheck && "primary" }),
          this.button("reverse", "Reverse", () => this.reverse()),
          verdict("scale", "Not a scale", () => this.setIsScale(false)),
        ]
      : [
          verdict("scale", "Make it a scale", () => this.setIsScale(true)),
          card.group === "near_miss" && !this.decision && verdict("no", "Not a scale", () => this.setIsScale(false)),
        ];
    const reset = isDecided(card, state) && verdict("reset", "Start again", restart, { class: "link" });
    return element("div", { class: "buttons", role: "group", "aria-label": `Decide on ${card.name}` }, buttons, reset);
  }

  button(name, label, click, attributes = {}) {
    return element("button", { type: "button", "data-name": name, click, ...attributes }, label);
  }

  nameOf(value) {
    return spoken(this.card.values[value].text);
  }

  open(value, focus) {
    this.opened = value;
    this.draw();
    this.focus(`value-${focus}`);
    if (value !== null) document.activeElement.scrollIntoView({ block: "nearest" }); // clear of its buttons
  }

  onKey(event, value) {
    if (event.ctrlKey || event.metaKey) return;
    const at = stepOf(this.state, value);
    const group = groupOf(this.state, value);
    const arrow = (by) => () => {
      if (!event.shiftKey && !event.altKey) {
        const rows = [...this.root.querySelectorAll("button.value")];
        rows[rows.indexOf(event.currentTarget) + by]?.focus();
      } else if (at >= 0) this.moveTo(value, at + by);
    };
    const action = {
      arrowup: arrow(-1),
      arrowdown: arrow(1),
      escape: () => this.open(null, value),
      m: () => at > 0 && this.merge(value, at - 1),
      s: () => group.length > 1 && this.split(group.at(-1)),
      n: () => (this.state.aside.includes(value) ? this.moveTo(value, this.state.steps.length) : this.setAside(value)),
      r: () => this.reverse(),
      c: () => !event.repeat && this.confirm(),
    }[event.key.toLowerCase()];
    if (action && (!event.altKey || event.key.startsWith("Arrow"))) {
      event.preventDefault();
      action();
    }
  }

  dropAt(value, position) {
    if (position !== null) this.moveTo(value, position);
    else if (!this.state.aside.includes(value)) this.setAside(value);
  }

  moveTo(value, position, focus = `value-${value}`) {
    const state = edits.place(this.state, value, position);
    if (position < 0 || position >= state.steps.length || position === stepOf(this.state, value)) return;
    this.change(state, `${this.nameOf(value)} is now step ${position + 1} of ${state.steps.length}.`, focus);
  }

  merge(value, position) {
    const [target] = this.state.steps[position];
    const message = `${this.nameOf(value)} now shares a code with ${this.nameOf(target)}.`;
    // The commoner spelling leads, since the other may be a typo.
    const leads = this.rowsOf(groupOf(this.state, value)) > this.rowsOf(this.state.steps[position]);
    this.change(edits.merge(this.state, value, position, leads), message, `value-${leads ? value : target}`);
  }

  split(value) {
    if (this.opened !== null) this.opened = value;
    this.change(edits.split(this.state, value), `${this.nameOf(value)} has its own code.`, `value-${value}`);
  }

  setAside(value) {
    this.opened = null;
    this.change(edits.setAside(this.state, value), `${this.nameOf(value)} is a non-answer.`, `value-${value}`);
  }

  reverse() {
    const state = edits.reverse(this.state);
    if (state.steps.length > 1) this.change(state, `Reversed: ${this.nameOf(state.steps[0][0])} is now least.`);
  }

  confirm() {
    this.opened = null;
    this.change({ ...this.state, confirmed: true }, `Confirmed ${spoken(this.card.name)}.`);
    this.review.goOnFrom(this.at);
  }

  setIsScale(isScale) {
    this.opened = null;
    const message = `${spoken(this.card.name)} is ${isScale ? "a scale" : NOT_A_SCALE}.`;
    this.change({ ...this.state, isScale, dropped: [], confirmed: !isScale }, message);
  }

  toggleColumn(position) {
    const others = this.state.dropped.filter((each) => each !== position);
    const isDropped = others.length === this.state.dropped.length;
    this.change(
      { ...this.state, dropped: isDropped ? [...others, position] : others },
      `${spoken(this.card.columns[position].name)} is ${isDropped ? NOT_A_SCALE : "on this scale"}.`,
    );
  }
}
