
const steps = [...document.querySelectorAll("#log [data-round]")];
const controls = document.querySelector("#controls");
const slider = controls.querySelector("input");
const options = document.querySelector("#options");
const graph = document.querySelector("#graph");
const standings = document.querySelector("#standings");
const log = document.querySelector("#log");
let current = 0;

function panelAt(name, place) {
  while (place > 0 && !(name in game.changes[place])) place -= 1;
  return game.panels[game.changes[place][name]].map((line) => game.lines[line]).join("\n");
}

// A part is new if the step before had none like it. A cell of a grid is known by its place.
function markChanges(slot) {
  const parts = (root) => [...root.querySelectorAll(".part")];
  const likeness = (part, place) => (part.matches("td") ? place : "") + part.outerHTML;
  const before = document.createElement("div");
  before.innerHTML = panelAt(slot.dataset.slot, current - 1);
  const old = parts(before).map(likeness);
  parts(slot).forEach((part, place) => {
    const match = old.indexOf(likeness(part, place));
    if (match < 0) part.classList.add("changed");
    else old.splice(match, 1);
  });
}

function show(place) {
  steps[current].classList.remove("current");
  current = slider.value = Math.max(0, Math.min(steps.length - 1, place));
  const step = steps[current];
  step.classList.add("current");
  document.querySelector("#passage").textContent = `${step.dataset.phase}.`;
  document.querySelector("#now").textContent = step.querySelector("p").textContent;
  const changed = document.querySelector("#changed span");
  if (changed) changed.textContent = step.querySelector("details span")?.textContent ?? "Nothing more than is told above.";

  for (const slot of document.querySelectorAll("[data-slot]")) {
    slot.innerHTML = panelAt(slot.dataset.slot, current);
    if (current && slot.dataset.slot in game.changes[current]) markChanges(slot);
  }
  for (const seat of document.querySelectorAll(".seat")) {
    seat.classList.toggle("moving", step.dataset.seats.split(" ").includes(seat.dataset.seat));
  }
  standings.hidden = current < steps.length - 1;
  if (options) {
    const listed = [...step.querySelectorAll("li")].map((option) => option.cloneNode(true));
    options.querySelector("ul").replaceChildren(...listed);
    options.querySelector("p").hidden = listed.length > 0;
  }
  if (graph) {
    graph.querySelector("#cursor").setAttribute("d", `M${current} 0V100`);
    document.querySelectorAll(".chance").forEach((chance, seat) => (chance.textContent = game.chances[seat][current]));
  }
}

// The page scrolls no further than it must to show the seat that moves, or else what has changed.
function keepInView() {
  const mover = document.querySelector(`.seat[data-seat="${steps[current].dataset.seats[0]}"]`);
  const subject = standings.hidden ? (mover ?? document.querySelector("main .changed")?.closest("[data-slot]")) : standings;
  if (!subject) return;
  const { top, bottom } = subject.getBoundingClientRect();
  const room = top - controls.offsetHeight - 8;
  scrollBy(0, Math.min(room, Math.max(0, bottom + 8 - innerHeight)));
}

// Browsers ignore a flood of new addresses, so the step is noted when a key or a button is let go.
function noteAddress() {
  if (stepIn(location.hash) !== current) history.replaceState(null, "", `#step-${current}`);
}

function stepIn(hash) {
  return +(hash.match(/^#step-(\d+)$/)?.[1] ?? game.opensAt);
}

// A phase or a round is gone through to its start: this one's, or else the one before, or the next.
function go(by, way) {
  const starts = (place) => by === "move" || steps[place].dataset[by] !== steps[place - 1].dataset[by];
  let place = current + way;
  while (place > 0 && place < steps.length - 1 && !starts(place)) place += way;
  show(place);
}

const keys = {
  ArrowLeft: () => go("move", -1),
  ArrowRight: () => go("move", 1),
  ArrowUp: () => go("phase", -1),
  ArrowDown: () => go("phase", 1),
  PageUp: () => go("round", -1),
  PageDown: () => go("round", 1),
  Home: () => show(0),
  End: () => show(Infinity),
};
addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
  keepInView();
});
addEventListener("click", (event) => {
  const button = event.target.closest("[data-by]");
  const link = event.target.closest("a[href^='#step-']");
  const line = event.target.closest("summary") ? null : event.target.closest("[data-round]");
  if (button || link || line) {
    event.preventDefault();
    if (button) go(button.dataset.by, +button.dataset.way);
    else show(link ? stepIn(link.hash) : steps.indexOf(line));
    keepInView();
  } else if (graph?.contains(event.target)) {
    const box = graph.getBoundingClientRect();
    show(Math.round(((event.clientX - box.left) / box.width) * (steps.length - 1)));
  }
  noteAddress();
});
addEventListener("keyup", noteAddress);
slider.addEventListener("change", noteAddress);
slider.addEventListener("input", () => {
  show(+slider.value);
  keepInView();
});
addEventListener("hashchange", () => {
  show(stepIn(location.hash));
  keepInView();
});

let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  for (const details of folded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of folded) details.open = false;
});

// With its id, a step in the address would open the log and scroll to it, away from the board.
for (const step of steps) step.removeAttribute("id");
history.scrollRestoration = "manual";
document.body.classList.add("stepping");
for (const part of document.querySelectorAll("#controls, #options")) part.hidden = false;
log.open = false;
show(stepIn(location.hash));
if (current) history.replaceState(null, "", `#step-${current}`);
addEventListener("load", () => {
  log.open = false;
  scrollTo(0, 0);
  keepInView();
});
