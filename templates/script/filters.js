// The search, the menus and the sort: which items they choose, and how they are written in the address.
const form = one("#filters");
const searchBox = one("input", form);
// Each menu, with the test that an item must pass once an option is chosen.
const menus = new Map(
  all("select", form).map((menu, facet) => [menu, (item, option) => item.facets[facet].includes(Number(option))]),
);
const sortHeaders = all("thead th[data-name]", table);
const collator = new Intl.Collator(language, { numeric: true });

// Text as a plain keyboard would type it: no capitals, accents, curly quotes or long dashes.
function plain(text) {
  return text
    .replace(/[‘’ʼ´]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[‐‑–—−]/g, "-")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/(\p{L})[\u0300-\u036f]+/gu, "$1") // only after a letter, as ≠ is = with a mark
    .normalize("NFC");
}

function hasWord(item, word) {
  item.plainText ??= plain(item.text);
  return item.plainText.includes(word);
}

function chosenMenus() {
  return [...menus.keys()].filter((menu) => menu.value !== "");
}

function sortedHeader() {
  return sortHeaders.find((header) => header.hasAttribute("aria-sort"));
}

function matchingItems() {
  let found = items;
  for (const menu of chosenMenus()) {
    const passes = menus.get(menu);
    const option = menu.value;
    found = found.filter((item) => passes(item, option));
  }
  for (const word of plain(searchBox.value).match(/\S+/g) ?? []) {
    found = found.filter((item) => hasWord(item, word));
  }
  return sortedHeader() ? sortedBy(sortedHeader(), found) : found;
}

// Blanks come last in either direction.
function sortedBy(header, unsorted) {
  const column = header.cellIndex;
  const sign = header.getAttribute("aria-sort") === "ascending" ? 1 : -1;
  const isBlank = (item) => item.sortKeys[column] === null || item.sortKeys[column] === "";
  const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));
  const filled = unsorted.filter((item) => !isBlank(item));
  filled.sort((a, b) => sign * compare(a.sortKeys[column], b.sortKeys[column]));
  return filled.concat(unsorted.filter(isBlank));
}

function setSort(header, order) {
  sortedHeader()?.removeAttribute("aria-sort");
  header?.setAttribute("aria-sort", order);
}

function clearFilters() {
  for (const control of [searchBox, ...menus.keys()]) control.value = "";
}

function filtersInWords() {
  const named = chosenMenus().map((menu) => [menu.dataset.title, menu.selectedOptions[0].text]);
  if (searchBox.value.trim()) named.unshift([searchBox.dataset.title, searchBox.value.trim()]);
  return named.map(([name, value]) => fill(form.dataset.filter, { name, value })).join(" · ");
}

// A query holds names, not positions, so that a saved link survives a rebuild. Parameters that are not ours stay.
function writeFilters(query) {
  const write = (name, value) => (value ? query.set(name, value) : query.delete(name));
  write("search", searchBox.value);
  for (const menu of menus.keys()) write(menu.dataset.name, menu.value && menu.selectedOptions[0].text);
  write("sort", sortedHeader()?.dataset.name);
  write("order", sortedHeader()?.getAttribute("aria-sort"));
}

function readFilters(query) {
  searchBox.value = query.get("search") ?? "";
  for (const menu of menus.keys()) {
    const option = [...menu.options].slice(1).find((each) => each.text === query.get(menu.dataset.name));
    menu.value = option?.value ?? "";
  }
  const header = sortHeaders.find((each) => each.dataset.name === query.get("sort"));
  setSort(header, query.get("order") === "descending" ? "descending" : "ascending");
}

for (const header of sortHeaders) {
  const button = build('<button type="button"></button>');
  button.append(...header.childNodes);
  header.append(button);
  button.addEventListener("click", () => {
    setSort(header, header.getAttribute("aria-sort") === "ascending" ? "descending" : "ascending");
    filtersChanged(header);
  });
}
form.addEventListener("input", (event) => filtersChanged(event.target));
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", (event) => {
  event.preventDefault(); // the browser's own reset would blank the count too
  clearFilters();
  filtersChanged(form);
});
form.hidden = false;
