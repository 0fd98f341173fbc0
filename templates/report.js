// Search, filters, sorting, links, the overlay and values under the pointer. The page reads whole without it.
(() => {
  "use strict";
  const BATCH = 100;
  const DASHES = ["none", "34 16", "10 14", "44 14 10 14", "70 14", "22 10 10 10 10 10"];
  const POINTER_GAP = 16, SCROLLBAR = 20; // pixels
  const one = (selector, root = document) => root.querySelector(selector);
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const fill = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
  const fold = (text) => text.normalize("NFKC").toLowerCase();

  const data = JSON.parse(one("#data").textContent);
  const form = one("#filters"), table = one("table.index"), cardList = one("#card-list"), overlay = one("#overlay");
  if (!form) return; // a template replaced the index
  const search = one("input", form), menus = all("select", form), moreButtons = all(".more");

  // A large report keeps its rows and cards as text, and each is built when it is first shown.
  const deferred = one("#rows");
  const rows = deferred ? deferred.textContent.match(/<tr [^]*?<\/tr>/g) : [...table.tBodies[0].rows];
  const cards = [...cardList.children];
  const body = table.tBodies[0] ?? table.createTBody();
  const items = data.items.map(([text, facets, keys, id, anchor], place) => (
    { text: fold(text), facets, keys: [id, null, ...keys], id, anchor, row: rows[place], card: cards[place] }
  ));
  const byAnchor = new Map(items.map((item) => [item.anchor, item]));
  const ticked = [];
  let ordered = items, matches = items, first = 0, limit = deferred ? BATCH : Infinity;

  function build(html) {
    const template = document.createElement("template");
    template.innerHTML = html;
    return template.content.firstElementChild;
  }

  function rowOf(item) {
    if (typeof item.row === "string") item.row = build(item.row);
    if (!item.tick) {
      item.tick = Object.assign(document.createElement("input"), { type: "checkbox", onchange: () => toggle(item) });
      item.tick.ariaLabel = fill(overlay.dataset.tick, { id: item.id });
      item.row.cells[0].prepend(item.tick);
    }
    item.tick.disabled = !canTick(item);
    return item.row;
  }

  function cardOf(item) {
    if (item.card.tagName === "NOSCRIPT") item.card = build(item.card.textContent);
    return item.card;
  }

  function show() {
    const shown = matches.slice(first, first + limit);
    body.replaceChildren(...shown.map(rowOf));
    cardList.replaceChildren(...shown.map(cardOf));
    const output = one("output", form);
    output.value = fill(output.dataset.text, { shown: shown.length, total: matches.length > shown.length ? matches.length : items.length });
    for (const button of moreButtons) button.hidden = shown.length === matches.length;
  }

  function filter() {
    const words = fold(search.value).split(/\s+/).filter(Boolean);
    const chosen = menus.map((menu, at) => [at, menu.value]).filter(([, value]) => value !== "");
    matches = ordered.filter((item) =>
      chosen.every(([at, value]) => item.facets[at].includes(+value)) && words.every((word) => item.text.includes(word)));
    first = 0;
    if (deferred) limit = BATCH;
    show();
  }

  function sort(header) {
    const direction = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
    header.ariaSort = direction > 0 ? "ascending" : "descending";
    const at = header.cellIndex, collate = new Intl.Collator(document.documentElement.lang, { numeric: true }).compare;
    const isBlank = (item) => item.keys[at] === null || item.keys[at] === "";
    const compare = ({ keys: a }, { keys: b }) => (typeof a[at] === "number" ? a[at] - b[at] : collate(a[at], b[at]));
    ordered = items.filter((item) => !isBlank(item)).sort((a, b) => direction * compare(a, b)).concat(items.filter(isBlank));
    filter();
  }

  // A link works even if its card is filtered out or not yet built.
  function reveal() {
    let item;
    try { item = byAnchor.get(decodeURIComponent(location.hash.slice(1))); } catch { return; }
    if (!item) return;
    if (!matches.includes(item)) clearFilters();
    if (!item.card.isConnected) {
      first = Math.floor(matches.indexOf(item) / BATCH) * BATCH;
      limit = BATCH;
      show();
    }
    item.card.scrollIntoView();
  }

  function clearFilters() {
    for (const control of [search, ...menus]) control.value = "";
    filter();
  }

  function canTick(item) {
    if (ticked.includes(item)) return true;
    const sameScale = ticked.every((other) => other.row.dataset.scale === item.row.dataset.scale);
    return sameScale && ticked.length < DASHES.length && one("path", item.row) !== null;
  }

  function toggle(item) {
    if (item.tick.checked) ticked.push(item); else ticked.splice(ticked.indexOf(item), 1);
    drawOverlay();
  }

  function drawOverlay() {
    const line = (at, path) => `<g class="series-${at + 1}"><path stroke-dasharray="${DASHES[at]}" d="${path}"/></g>`;
    one(".lines", overlay).innerHTML = ticked.map((item, at) => line(at, one("path", item.row).getAttribute("d"))).join("");
    one("ul", overlay).replaceChildren(...ticked.map((item, at) => {
      const entry = build(`<li><svg viewBox="0 0 150 20" aria-hidden="true">${line(at, "M0 10H150")}</svg></li>`);
      entry.append(item.id);
      return entry;
    }));
    overlay.hidden = ticked.length === 0;
    if (ticked.length) {
      const labels = all(".ticks text", overlay);
      const ticks = all("figure tr:first-child th", cardOf(ticked[0])).slice(-labels.length);
      labels.forEach((text, at) => { text.textContent = ticks[at]?.textContent ?? ""; });
    }
    matches.slice(first, first + limit).forEach(rowOf);
  }

  const pointer = one("#pointer");
  const chart = { width: +pointer.dataset.width, top: +pointer.dataset.top, floor: +pointer.dataset.floor };
  const hairline = build('<svg><path class="base"/></svg>').firstChild;

  function showValues(event) {
    const svg = event.target.closest("figure[data-values] svg");
    pointer.hidden = !svg;
    if (!svg) return hairline.remove();
    const figure = svg.parentNode, thetas = data.thetas[figure.dataset.scale], last = thetas.length - 1;
    const x = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse()).x;
    const at = Math.max(0, Math.min(last, Math.round((x / chart.width) * last)));
    const names = all("tr > :first-child", figure).map((cell) => cell.textContent);
    const values = [thetas[at], ...JSON.parse(figure.dataset.values).map((row) => (row[at] / 100).toFixed(2))];
    pointer.textContent = values.map((value, row) => `${names[row]} = ${value}`).join("\n");
    pointer.style.left = `${Math.min(event.clientX + POINTER_GAP, innerWidth - pointer.offsetWidth - SCROLLBAR)}px`;
    pointer.style.top = `${Math.min(event.clientY + POINTER_GAP, innerHeight - pointer.offsetHeight)}px`;
    hairline.setAttribute("d", `M${(chart.width * at) / last} ${chart.top}V${chart.floor}`);
    if (hairline.parentNode !== svg) svg.append(hairline);
  }

  for (const header of all("thead th:not([data-fixed])", table)) {
    const button = Object.assign(document.createElement("button"), { type: "button", onclick: () => sort(header) });
    button.append(...header.childNodes);
    header.append(button);
  }
  for (const button of moreButtons) {
    button.onclick = () => {
      const earlier = Math.min(first, BATCH);
      first -= earlier;
      limit += earlier + BATCH;
      show();
    };
  }
  one("button", overlay).onclick = () => {
    for (const item of ticked.splice(0)) item.tick.checked = false;
    drawOverlay();
  };
  form.oninput = filter;
  form.onreset = clearFilters;
  form.onsubmit = (event) => event.preventDefault();
  addEventListener("pointermove", showValues);
  addEventListener("hashchange", reveal);
  addEventListener("click", (event) => { if (event.target.closest("a")?.hash === location.hash) reveal(); });
  addEventListener("beforeprint", () => { [first, limit] = [0, Infinity]; show(); });
  form.hidden = false;
  deferred?.remove();
  filter();
  reveal();
})();
