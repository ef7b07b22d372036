// Dragging a value, by pointer events, which serve a mouse, a pen and a finger alike.

const DRAG_STARTS_AFTER = 5; // pixels
const SCROLL_ZONE = 90;
const GAP = 3;

function edgesOf(node) {
  const { top, bottom } = node.getBoundingClientRect();
  return { top: top + scrollY, bottom: bottom + scrollY };
}

// Calls `drop` with the step that the row should become, or with null for a non-answer.
function watchDrag(down, row, drop) {
  // A finger on the rest of the row scrolls the page.
  if (down.button !== 0 || (down.pointerType === "touch" && !down.target.closest(".grip"))) return;
  const card = row.closest(".card");
  const aside = card.querySelector(".aside");
  const steps = [...card.querySelectorAll(".steps > li")];
  const from = steps.includes(row) ? steps.indexOf(row) : steps.length;
  // Measured before anything moves, and from the top of the page, which may scroll meanwhile.
  const others = steps.filter((step) => step !== row).map((step) => ({ step, ...edgesOf(step) }));
  const listening = new AbortController();
  const startsAt = down.clientY + scrollY;
  let [y, target, isDragging] = [down.clientY, undefined, false];

  function targetAt(at) {
    const zone = edgesOf(aside);
    if (at > zone.top && at < zone.bottom) return null;
    // A step that is dragged right past the non-answers was meant to go last.
    if (at > zone.top && !steps.includes(row)) return undefined;
    // A row gives way as soon as the pointer is over it, from whichever side that came.
    return others.filter((other) => (at > startsAt ? other.top : other.bottom) < at).length;
  }

  function makeRoomAt(position) {
    aside.classList.toggle("target", position === null);
    others.forEach(({ step }, at) => {
      const way = Number(at >= (position ?? from)) - Number(at >= from);
      step.style.translate = `0 ${way * (row.offsetHeight + GAP)}px`;
    });
  }

  function follow() {
    row.style.translate = `0 ${y + scrollY - startsAt}px`;
    target = targetAt(y + scrollY);
    makeRoomAt(target);
  }

  function scrollAtTheEdges() {
    if (listening.signal.aborted) return;
    const { top, bottom } = card.getBoundingClientRect();
    if (y < SCROLL_ZONE && top < SCROLL_ZONE) scrollBy(0, -8);
    if (y > innerHeight - SCROLL_ZONE && bottom > innerHeight) scrollBy(0, 8);
    follow();
    requestAnimationFrame(scrollAtTheEdges);
  }

  function end() {
    listening.abort();
    makeRoomAt(from);
    row.classList.remove("dragged");
    row.style.translate = "";
  }

  const on = (type, listener) => addEventListener(type, listener, { signal: listening.signal });
  on("pointermove", (event) => {
    if (event.pointerId !== down.pointerId) return;
    y = event.clientY;
    if (isDragging) return follow();
    if (Math.abs(y - down.clientY) < DRAG_STARTS_AFTER) return;
    isDragging = true;
    row.classList.add("dragged");
    row.setPointerCapture(down.pointerId); // so that letting go is no click on the row's button
    scrollAtTheEdges();
  });
  on("pointerup", (event) => {
    if (event.pointerId !== down.pointerId) return;
    end();
    if (target !== undefined) drop(target);
  });
  on("pointercancel", end);
  on("keydown", (event) => event.key === "Escape" && end());
}
