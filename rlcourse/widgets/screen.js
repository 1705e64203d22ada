// Shows an SVG picture and a note, and reports clicks and arrow keys.

const ARROWS = { ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] };
const PLAY_BUTTONS = ["Play or pause", "Back to the start"];

// Stock controls leave these without accessible names. They may be rendered after the screen.
function nameControls(frame) {
  for (const slider of frame.querySelectorAll(".widget-slider")) {
    const name = slider.querySelector(".widget-label").textContent;
    slider.querySelector("[role=slider]")?.setAttribute("aria-label", name);
    slider.querySelector(".widget-readout").setAttribute("aria-label", `${name}, typed`);
  }
  frame.querySelectorAll(".widget-play button").forEach((button, index) => {
    if (PLAY_BUTTONS[index]) button.ariaLabel = button.title = PLAY_BUTTONS[index];
  });
  for (const button of frame.querySelectorAll(".widget-toggle-button")) {
    button.ariaPressed = button.classList.contains("mod-active");
  }
  for (const button of frame.querySelectorAll(".widget-button")) button.ariaLabel = button.title;
}

// The nearest target that lies straight along the arrow, if there is one.
function neighbour(targets, from, [dx, dy]) {
  const origin = targets[from].getBoundingClientRect();
  const distances = targets.map((target) => {
    const box = target.getBoundingClientRect();
    const [x, y] = [box.x - origin.x, box.y - origin.y];
    const along = x * dx + y * dy;
    return along > 1 && Math.abs(x * dy + y * dx) < 1 ? along : Infinity;
  });
  const nearest = Math.min(...distances);
  return nearest < Infinity ? distances.indexOf(nearest) : from;
}

// Replace only what differs, since laying out text takes most of a redraw.
function patch(shown, wanted) {
  const [old, fresh] = [[...shown.childNodes], [...wanted.childNodes]];
  const isSameGroup = (a, b) => ["svg", "g"].includes(a.nodeName) && a.cloneNode().isEqualNode(b.cloneNode());
  fresh.forEach((node, i) => {
    if (!old[i]) shown.append(node);
    else if (old[i].isEqualNode(node)) return;
    else if (isSameGroup(old[i], node)) patch(old[i], node);
    else old[i].replaceWith(node);
  });
  old.slice(fresh.length).forEach((node) => node.remove());
}

function render({ model, el }) {
  const picture = el.appendChild(document.createElement("div"));
  const note = el.appendChild(document.createElement("div"));
  const [clicks, keys] = [model.get("reports_clicks"), model.get("reports_keys")];
  el.classList.add("rl-screen");
  picture.className = "rl-picture";
  picture.classList.toggle("rl-clickable", clicks);
  note.className = "rl-note";
  note.role = "status";
  if (clicks || keys) {
    picture.tabIndex = 0;
    picture.role = "application";
    picture.ariaLabel = picture.title = [
      keys && "Arrow keys move the agent.",
      clicks && `${keys ? "Shift and arrow" : "Arrow"} keys choose a cell; Enter clicks it.`,
    ].filter(Boolean).join(" ");
  }

  let cursor = 0;
  let waiting = false;
  const targets = () => [...picture.querySelectorAll("[data-click]")];
  const showCursor = () => targets().forEach((target, i) => target.classList.toggle("rl-cursor", i === cursor));
  const report = (event) => {
    waiting = true;
    model.send(event);
  };
  const showPicture = () => {
    const wanted = document.createElement("template");
    wanted.innerHTML = model.get("svg");
    patch(picture, wanted.content);
    if (clicks) showCursor();
  };
  const showNote = () => {
    note.textContent = model.get("note");
    note.dataset.tone = model.get("tone");
  };
  model.on("change:svg", showPicture);
  model.on("change:note change:tone", showNote);
  model.on("msg:custom", () => (waiting = false));
  showPicture();
  showNote();

  picture.addEventListener("pointerdown", ({ target, button }) => {
    if (!clicks || button !== 0 || !target.dataset.click) return;
    cursor = targets().indexOf(target);
    report({ click: Number(target.dataset.click) });
  });
  // A redraw replaces the element under the pointer, and the browser would then focus the notebook's cell.
  picture.addEventListener("mousedown", (event) => {
    if (!clicks && !keys) return;
    event.preventDefault();
    event.stopPropagation();
    picture.focus({ preventScroll: true });
  });
  picture.addEventListener("keydown", (event) => {
    const cells = clicks ? targets() : [];
    cursor = Math.max(Math.min(cursor, cells.length - 1), 0);
    if (event.key in ARROWS && keys && !event.shiftKey) {
      if (!(event.repeat && waiting)) report({ key: event.key }); // a held key builds no backlog
    } else if (event.key in ARROWS && cells.length) {
      cursor = neighbour(cells, cursor, ARROWS[event.key]);
      showCursor();
    } else if (event.key === "Enter" && !event.shiftKey && cells.length) {
      report({ click: Number(cells[cursor].dataset.click) });
    } else return;
    event.preventDefault();
    event.stopPropagation();
  });

  // The frame is known once the screen is in the page, which is when it first has a size.
  let watcher;
  const arrival = new ResizeObserver(() => {
    const frame = el.closest(".rl-frame");
    if (!frame) return;
    arrival.disconnect();
    watcher = new MutationObserver(() => nameControls(frame));
    watcher.observe(frame.querySelector(".rl-controls"), { childList: true, subtree: true, attributeFilter: ["class"] });
    nameControls(frame);
    // Keys that work a control must not reach the notebook, which would move to another cell.
    frame.addEventListener("keydown", (event) => {
      if (event.key in ARROWS || (["Enter", " "].includes(event.key) && !event.shiftKey)) event.stopPropagation();
    });
  });
  arrival.observe(el);
  return () => [arrival, watcher].forEach((observer) => observer?.disconnect());
}

export default { render };
