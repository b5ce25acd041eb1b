for (const heading of document.querySelectorAll("th")) {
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
