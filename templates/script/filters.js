// The search, the menus and the sorting: which items they select, and how they are stored in the page's address.
const form = one("#filters");
const searchBox = one("input", form);
// Each menu, with the test that an item must pass when one of the menu's options is chosen.
const menus = new Map(
  all("select", form).map((menu, facet) => [menu, (item, option) => item.facets[facet].includes(Number(option))]),
);
const sortHeaders = all("thead th[data-name]", table);
const notFound = one("#not-found");
const collator = new Intl.Collator(language, { numeric: true });

// Returns text as it is typed on a basic keyboard: without capitals, accents, curly quotes or long dashes.
function keyboardForm(text) {
  return text
    .replace(/[‘’ʼ´]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[‐‑–—−]/g, "-")
    .normalize("NFKD")
    .replace(/⁄/g, "/") // the fraction slash, which NFKD makes from ⅜
    .toLowerCase()
    .replace(/(\p{L})[\u0300-\u036f]+/gu, "$1") // only after a letter, because NFKD splits ≠ into = and an accent
    .normalize("NFC");
}

// Returns text in the form that is searched: without LaTeX, and without spaces around signs or Chinese characters.
function searchable(text) {
  return keyboardForm(text)
    .replace(/\\[dt]?frac\s*(\{[^{}]*\}|\w)\s*(\{[^{}]*\}|\w)/g, "$1/$2")
    .replace(/\\(times|cdot)|[×·]/g, "*")
    .replace(/\\(left|right|[,;!()[\]])|[\\${}]/g, "")
    .replace(/\s+/g, " ")
    .replace(/ ?([-+*/=<>^%\p{Script=Han}]) ?/gu, "$1");
}

function hasWord(item, word) {
  item.searchable ??= searchable(item.text);
  return item.searchable.includes(word);
}

// Returns the thing that has this name. An exact match is preferred, because two names may differ only in case.
function findNamed(things, nameOf, name) {
  const typedName = keyboardForm(name);
  return things.find((each) => nameOf(each) === name) ?? things.find((each) => keyboardForm(nameOf(each)) === typedName);
}

// Returns the items that a search names, if it is only a list of ids. Ids that contain spaces need commas between them.
function itemsListedIn(search) {
  for (const separator of [/[,;，；、]/, /[\s,;，；、]/]) {
    const ids = search.split(separator).map((id) => id.trim()).filter(Boolean);
    const listed = ids.map((id) => findNamed(items, (item) => item.id, id));
    if (listed.every(Boolean)) return listed;
  }
  return [];
}

function chosenMenus() {
  return [...menus.keys()].filter((menu) => menu.value !== "");
}

function sortedHeader() {
  return sortHeaders.find((header) => header.hasAttribute("aria-sort"));
}

// Returns the items that pass the menus and the search, in the chosen order.
function matchingItems() {
  let found = items;
  for (const menu of chosenMenus()) {
    const passes = menus.get(menu);
    const option = menu.value;
    found = found.filter((item) => passes(item, option));
  }
  const words = (searchBox.value.match(/\S+/g) ?? []).map(searchable);
  const listed = itemsListedIn(searchBox.value);
  found = found.filter((item) => listed.includes(item) || words.every((word) => hasWord(item, word)));
  return sortedHeader() ? sortedBy(sortedHeader(), found) : found;
}

// Returns the items sorted by a column. Blank cells come last in both directions.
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

// Writes the filters into an address's query, and keeps its other parameters. The query holds names and not positions,
// so that a saved link still works after the report is rebuilt.
function writeFilters(query) {
  const write = (name, value) => {
    for (const key of [...query.keys()]) if (key !== name && key.toLowerCase() === name) query.delete(key);
    if (value) query.set(name, value);
    else query.delete(name);
  };
  write("search", searchBox.value);
  for (const menu of menus.keys()) write(menu.dataset.name, menu.value && menu.selectedOptions[0].text);
  write("sort", sortedHeader()?.dataset.name);
  write("order", sortedHeader()?.getAttribute("aria-sort"));
}

function valuesIn(query, name) {
  return [...query].filter(([key]) => key.toLowerCase() === name).map(([, value]) => value);
}

// Sets the search, the menus and the sorting from an address's query.
function readFilters(query) {
  const read = (name) => valuesIn(query, name)[0] ?? "";
  searchBox.value = read("search");
  for (const menu of menus.keys()) {
    const option = findLinked([...menu.options].slice(1), (each) => each.text, read(menu.dataset.name));
    menu.value = option?.value ?? "";
  }
  const header = findLinked(sortHeaders, (each) => each.dataset.name, read("sort"));
  setSort(header, keyboardForm(read("order")) === "descending" ? "descending" : "ascending");
}

// Returns the thing that the address names. If the report has no such thing, it tells the reader.
function findLinked(things, nameOf, name) {
  const found = name ? findNamed(things, nameOf, name) : undefined;
  if (name && !found) showNotFound(name);
  return found;
}

function showNotFound(name) {
  const message = fill(notFound.dataset.message, { name });
  if (!notFound.textContent.includes(message)) notFound.append(message, " ");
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
  event.preventDefault(); // the browser's own reset would also clear the count
  clearFilters();
  filtersChanged(form);
});
form.hidden = false;
