
const steps = [...document.querySelectorAll("#log [data-round]")];
const slider = document.querySelector("#controls input");
const options = document.querySelector("#options");
const graph = document.querySelector("#graph");
let current = 0;

function show(place) {
  steps[current].classList.remove("current");
  current = slider.value = Math.max(0, Math.min(steps.length - 1, place));
  const step = steps[current];
  step.classList.add("current");
  document.querySelector("#passage").textContent = `${step.dataset.phase}.`;
  document.querySelector("#now").textContent = step.querySelector("p").textContent;

  const board = Object.assign({}, ...game.changes.slice(0, current + 1));
  for (const slot of document.querySelectorAll("[data-slot]")) slot.innerHTML = game.panels[board[slot.dataset.slot]];
  for (const seat of document.querySelectorAll(".seat")) {
    seat.classList.toggle("moving", seat.classList.contains(`seat-${step.dataset.seat}`));
  }
  if (options) {
    const listed = [...step.querySelectorAll("li")].map((each) => each.cloneNode(true));
    options.querySelector("ul").replaceChildren(...listed);
    options.querySelector("p").textContent = listed.length
      ? "The move that was made is shaded. Each figure is what the move loses against the best."
      : "Nobody has a choice to make at this step.";
  }
  if (graph) {
    graph.querySelector("#cursor").setAttribute("d", `M${current} 0V100`);
    graph.querySelectorAll("polyline").forEach((line, seat) => {
      const chance = Math.round(100 - line.points[current].y);
      const unsure = current < line.points.length - 1 && { 0: "under 1", 100: "over 99" }[chance];
      document.querySelectorAll(".chance")[seat].textContent = `${unsure || chance}%`;
    });
  }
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
});
addEventListener("click", (event) => {
  const button = event.target.closest("[data-by]");
  const link = event.target.closest("a[href^='#step-']");
  const line = link ? document.querySelector(link.hash) : event.target.closest("[data-round]");
  if (button) go(button.dataset.by, +button.dataset.way);
  if (line) {
    event.preventDefault();
    show(steps.indexOf(line));
  } else if (graph?.contains(event.target)) {
    const box = graph.getBoundingClientRect();
    show(Math.round(((event.clientX - box.left) / box.width) * (steps.length - 1)));
  }
});
slider.addEventListener("input", () => show(+slider.value));

document.body.classList.add("stepping");
document.querySelector("#log").open = false;
for (const each of document.querySelectorAll("#controls, #options")) each.hidden = false;
show(+location.hash.replace("#step-", "") || 0);
// A link to a step would open the log and scroll to it, away from the board.
addEventListener("load", () => {
  document.querySelector("#log").open = false;
  scrollTo(0, 0);
});
