// Each item with its row and any card. A large report holds both as text, and builds them when they are first shown.
const indexBox = one("#index-box");
const table = one("table.index");
const rowList = table.tBodies[0] ?? table.createTBody();
const cardList = one("#card-list") ?? document.createElement("div"); // a report may have no cards
const isPaged = one("#rows") !== null;
const items = readItems();
const itemsWithCards = items.filter((item) => item.card);

function readItems() {
  const rows = isPaged ? one("#rows").textContent.match(/<tr [^]*?<\/tr>/g) : [...rowList.rows];
  const cards = [...cardList.children].values();
  one("#rows")?.remove();
  return data.items.map(([text, facets, sortKeys, id, anchor, fingerprint], place) => ({
    id,
    anchor,
    fingerprint, // only an item with a card has one
    text,
    facets,
    sortKeys: [id, null, ...sortKeys], // one for each column; the curve has none
    row: rows[place],
    card: fingerprint && cards.next().value,
  }));
}

function rowOf(item) {
  if (typeof item.row === "string") item.row = build(item.row);
  return item.row;
}

function cardOf(item) {
  if (item.card.tagName === "NOSCRIPT") item.card = build(item.card.textContent);
  return item.card;
}
