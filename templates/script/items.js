// The items, each with its row of the index and its card, if it has one. A large report holds rows and cards as text,
// and builds each when it is first shown.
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
  return data.items.map(([text, facets, sortKeys, id, anchor, fingerprint], index) => ({
    id,
    anchor,
    fingerprint, // only an item with a card has one
    text,
    facets,
    sortKeys: [id, null, ...sortKeys], // one for each column; the column of curves cannot be sorted
    row: rows[index],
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
