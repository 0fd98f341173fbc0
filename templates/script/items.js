// Each item with its row and its card. A large report holds both as text, and builds them when they are first shown.
const indexBox = one("#index-box");
const table = one("table.index");
const rowList = table.tBodies[0] ?? table.createTBody();
const cardList = one("#card-list");
const isPaged = one("#rows") !== null;
const items = readItems();
const itemsByAnchor = new Map(items.map((item) => [item.anchor, item]));

function readItems() {
  const rows = isPaged ? one("#rows").textContent.match(/<tr [^]*?<\/tr>/g) : [...rowList.rows];
  const cards = [...cardList.children];
  one("#rows")?.remove();
  return data.items.map(([text, facets, sortKeys, id, anchor], place) => ({
    id,
    anchor,
    text,
    facets,
    sortKeys: [id, null, ...sortKeys], // one for each column; the curve has none
    row: rows[place],
    card: cards[place],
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
