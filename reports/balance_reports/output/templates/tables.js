for (const heading of document.querySelectorAll("table.sorts thead th")) {
  heading.addEventListener("click", () => {
    const table = heading.closest("table");
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of table.querySelectorAll("th")) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const rows = [...table.tBodies[0].rows].sort((first, second) => {
      const [a, b] = [first, second].map((row) => row.cells[heading.cellIndex]);
      const numbers = "sort" in a.dataset && "sort" in b.dataset;
      return sign * (numbers ? a.dataset.sort - b.dataset.sort || 0 : a.textContent.localeCompare(b.textContent));
    });
    table.tBodies[0].append(...rows);
  });
}

for (const filters of document.querySelectorAll(".filters")) {
  const table = filters.parentElement.querySelector("table");
  const rows = [...table.tBodies[0].rows];
  const narrow = () => {
    const words = filters.querySelector("input").value.toLowerCase().split(" ");
    const chosen = [...filters.querySelectorAll("select")].filter((select) => select.value);
    for (const row of rows) {
      row.hidden =
        !words.every((word) => row.textContent.toLowerCase().includes(word)) ||
        !chosen.every((select) => row.cells[select.dataset.column].textContent === select.value);
    }
    filters.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  };
  filters.addEventListener("input", narrow);
  filters.hidden = false;
  narrow();
}
