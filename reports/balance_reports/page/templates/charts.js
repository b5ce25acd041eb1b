// A browser shows a title only to a mouse that waits, so this shows it at once, and to a finger too.
const tip = document.querySelector("#tip");
for (const spot of document.querySelectorAll(".spot")) {
  spot.dataset.tip = spot.querySelector("title")?.textContent ?? spot.title;
  spot.querySelector("title")?.remove();
  spot.removeAttribute("title");
}
function showTip(event) {
  const spot = event.target.closest?.(".spot");
  tip.hidden = !spot;
  if (!spot) return;
  tip.textContent = spot.dataset.tip;
  const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
  tip.style.left = `${Math.max(8, Math.min(room, event.clientX - tip.offsetWidth / 2))}px`;
  tip.style.top = `${Math.max(8, event.clientY - tip.offsetHeight - 14)}px`;
}
addEventListener("pointermove", showTip);
addEventListener("click", showTip);
addEventListener("scroll", () => (tip.hidden = true));

// Choosing cells of a matrix sets their rows of the table side by side, beside its first row.
for (const panel of document.querySelectorAll(".side-by-side")) {
  const section = panel.closest("section");
  const table = section.querySelector("table.sorts");
  const rows = [...table.tBodies[0].rows];
  let chosen = [];
  section.addEventListener("click", (event) => {
    const subject = event.target.closest("[data-subject]")?.dataset.subject;
    if (!subject) return;
    chosen = chosen.includes(subject) ? chosen.filter((each) => each !== subject) : [...chosen, subject].slice(-2);
    for (const cell of section.querySelectorAll("[data-subject]")) cell.ariaPressed = chosen.includes(cell.dataset.subject);
    const shown = [rows[0], ...chosen.map((name) => rows.find((row) => row.cells[0].textContent === name))];
    const sides = document.createElement("table");
    const body = sides.createTBody();
    for (const heading of table.tHead.rows[0].cells) {
      const line = (heading.cellIndex ? body : sides.createTHead()).insertRow();
      line.insertCell().textContent = heading.cellIndex ? heading.textContent : "";
      line.append(...shown.map((row) => row.cells[heading.cellIndex].cloneNode(true)));
    }
    panel.querySelector("[aria-live]").replaceChildren(...(chosen.length ? [sides] : []));
  });
  panel.hidden = false;
}

addEventListener("beforeprint", () => (document.querySelector("#method").open = true));
for (const link of document.querySelectorAll('a[href="#method"]')) {
  link.addEventListener("click", () => (document.querySelector("#method").open = true));
}
