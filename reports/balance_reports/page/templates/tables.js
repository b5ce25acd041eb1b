const NUMBER = /((?:(?<![\p{L}\p{N}])[−+-])?\p{Sc}?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?)/u;
const COLLATOR = new Intl.Collator();

// A key has words and numbers by turns, so that "from $9" sorts before "from $11", and "−$4" before "−$2".
function sortKey(cell) {
  if ("sort" in cell.dataset) return ["", Number(cell.dataset.sort), ""];
  const text = cell.textContent.trim().replace(/^(over|under|about|[<>±]) ?(?=[−+\p{Sc}\d])/u, "");
  if (["", "–"].includes(text)) return null;
  const value = (number) => Number(number.replace("−", "-").replace(/[^\d.-]/g, ""));
  return text.split(NUMBER).map((part, index) => (index % 2 ? value(part) : part));
}

function compareKeys(first, second) {
  for (let index = 0; index < Math.min(first.length, second.length); index++) {
    const order = index % 2 ? first[index] - second[index] : COLLATOR.compare(first[index], second[index]);
    if (order) return order;
  }
  return first.length - second.length;
}

for (const heading of document.querySelectorAll("table.sorts thead th")) {
  heading.addEventListener("click", () => {
    const table = heading.closest("table");
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of table.querySelectorAll("th")) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const keyed = [...table.tBodies[0].rows].map((row) => [sortKey(row.cells[heading.cellIndex]), row]);
    // Blank cells come last in either direction.
    keyed.sort(([first], [second]) => (first && second ? sign * compareKeys(first, second) : !first - !second));
    table.tBodies[0].append(...keyed.map(([, row]) => row));
  });
}

for (const filters of document.querySelectorAll(".filters")) {
  const table = filters.parentElement.querySelector("table");
  const rows = [...table.tBodies[0].rows];
  const searchable = (text) => text.toLowerCase().replaceAll("−", "-");
  const texts = rows.map((row) => searchable([...row.cells].map((cell) => cell.textContent).join(" ")));
  const title = filters.closest("section, body").querySelector("h1, h2");
  const narrow = () => {
    const search = filters.querySelector("input").value.trim();
    const words = searchable(search).split(" ");
    const chosen = [...filters.querySelectorAll("select")].filter((select) => select.value);
    rows.forEach((row, index) => {
      row.hidden =
        !words.every((word) => texts[index].includes(word)) ||
        !chosen.every((select) => row.cells[select.dataset.column].textContent === select.value);
    });
    const shown = rows.filter((row) => !row.hidden).length;
    filters.querySelector("output").value = `${shown} of ${rows.length}`;
    // Paper has no controls, so there the title says what they leave out.
    const reasons = [...chosen.map((select) => `${select.ariaLabel}: ${select.value}`), ...(search ? [`“${search}”`] : [])];
    title.querySelector(".filtered")?.remove();
    if (shown < rows.length) {
      const textContent = `Filtered to ${shown} of ${rows.length} rows (${reasons.join("; ")}), from: `;
      title.prepend(Object.assign(document.createElement("span"), { className: "filtered", textContent }));
    }
  };
  filters.addEventListener("input", narrow);
  // After Back, the browser fills the controls in again once this script has run, and sends no input event.
  addEventListener("pageshow", () => setTimeout(narrow));
  filters.hidden = false;
  narrow();
}

// A wide table takes the margins, and then smaller type, as the style sheet works out from its width in ems.
// If it would still not fit, its rows are stacked, with a heading beside each value.
const MIN_SCREEN_TYPE = 11, MIN_PAPER_TYPE = 8.5, PAPER_WIDTH = 680; // pixels
const frames = document.querySelectorAll(".scroll:has(table)");

function fit(frame, onPaper) {
  const table = frame.querySelector("table");
  frame.classList.remove("stacked");
  frame.classList.add("measuring");
  const ems = table.offsetWidth / parseFloat(getComputedStyle(table).fontSize);
  frame.classList.remove("measuring");
  if (!ems) return;
  frame.style.setProperty("--ems", ems * 1.02); // Type does not scale quite evenly.
  const room = onPaper ? PAPER_WIDTH / MIN_PAPER_TYPE : frame.clientWidth / MIN_SCREEN_TYPE;
  frame.classList.toggle("stacked", table.matches(".sorts") && ems * 1.02 > room);
}

function fitAll(onPaper = matchMedia("print").matches) {
  for (const frame of frames) fit(frame, onPaper);
}

for (const table of document.querySelectorAll("table.sorts")) {
  const headings = [...table.tHead.rows[0].cells].map((heading) => heading.textContent);
  for (const cell of table.querySelectorAll("td")) cell.dataset.heading = headings[cell.cellIndex];
}
let fittedWidth = innerWidth;
addEventListener("resize", () => {
  // A phone resizes the page as its address bar comes and goes, which must not move the reader's place.
  if (innerWidth !== fittedWidth) fitAll();
  fittedWidth = innerWidth;
});
addEventListener("beforeprint", () => fitAll(true));
addEventListener("afterprint", () => fitAll(false));
matchMedia("print").addEventListener("change", () => fitAll());
document.addEventListener("toggle", () => fitAll(), true);
document.addEventListener("change", () => fitAll());
fitAll();
