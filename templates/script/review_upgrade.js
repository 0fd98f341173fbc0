// The marks that version 0.2.0 left in the browser. It kept them, and one name, under the report's title.
const OLD_KEY = /^(icc-report (\[.*\]) )mark \S+ ([^]*)$/;

function oldMarks() {
  return storedKeys().flatMap((key) => {
    const [, prefix, bank, id] = key.match(OLD_KEY) ?? [];
    const [title, redacted] = JSON.parse(bank ?? "[]");
    const mark = redacted === data.review.redacted && stored(key);
    if (!mark || mark.adopted === mark.time) return [];
    return [{ key, name: (stored(`${prefix}name`) ?? "").trim(), mark: { ...mark, id, title, flags: null } }];
  });
}

// They do not name their bank, so each is known by its item and the two beside it.
function isOldMarkOfThisBank(mark) {
  const item = reviewedById.get(mark.id);
  if (mark.title === data.review.title && item?.fingerprint === mark.fingerprint) return true;
  const isHere = (each) => reviewedByDigest.has(idDigest(each)) && !hasChanged(reviewedByDigest.get(idDigest(each)), each);
  return sharesTitleAndWording(mark) || [mark.fingerprint, ...mark.neighbours].filter(isHere).length > 1;
}

// Each is taken once, and the page then shows the work of whoever made it.
function adoptOldMarks() {
  const old = oldMarks();
  const known = new Set(old.filter(({ mark }) => isOldMarkOfThisBank(mark)));
  const hasTitle = [...known].some(({ mark }) => sharesTitleAndWording(mark));
  const isLeftOut = ({ id, title }) => hasTitle && title === data.review.title && !data.review.isWhole && !reviewedById.has(id);
  for (const { key, name, mark } of old.filter((each) => known.has(each) || isLeftOut(each.mark))) {
    const newKey = keyOf(mark.id, name);
    if (!(stored(newKey)?.time >= mark.time)) store(newKey, { ...mark, ids: data.review.ids });
    if (!refused.has(newKey)) store(key, { ...stored(key), adopted: mark.time });
    reviewer = name;
    store(NAME_KEY, name);
  }
}

adoptOldMarks();
