// Importing the reviews that version 0.2.0 left in the browser. It stored them, and one reviewer's name, under the
// report's title.
const OLD_KEY = /^(icc-report (\[.*\]) )mark \S+ ([^]*)$/;

// Returns the old reviews that have not been imported yet, each with its key and its reviewer's name.
function oldReviews() {
  return storedKeys().flatMap((key) => {
    const [, prefix, bank, id] = key.match(OLD_KEY) ?? [];
    const [title, redacted] = JSON.parse(bank ?? "[]");
    const review = redacted === data.review.redacted && stored(key);
    if (!review || review.adopted === review.time) return [];
    return [{ key, name: (stored(`${prefix}name`) ?? "").trim(), review: { ...review, id, title, flags: null } }];
  });
}

// Returns whether an old review belongs to this bank. It does not name its bank, so this is judged from its item and
// the two items beside that.
function isOldReviewOfThisBank(review) {
  const item = reviewedById.get(review.id);
  if (review.title === data.review.title && item?.fingerprint === review.fingerprint) return true;
  const isHere = (fingerprint) => {
    const found = reviewedByChecksum.get(idChecksum(fingerprint));
    return Boolean(found) && !hasChanged(found, fingerprint);
  };
  return sharesTitleAndWording(review) || [review.fingerprint, ...review.neighbours].filter(isHere).length > 1;
}

// Imports each old review of this bank once. The page then shows the reviews of the person who made them.
function adoptOldReviews() {
  const old = oldReviews();
  const known = new Set(old.filter(({ review }) => isOldReviewOfThisBank(review)));
  const hasTitle = [...known].some(({ review }) => sharesTitleAndWording(review));
  const isLeftOut = ({ id, title }) => hasTitle && title === data.review.title && !data.review.isWhole && !reviewedById.has(id);
  for (const { key, name, review } of old.filter((each) => known.has(each) || isLeftOut(each.review))) {
    const newKey = keyOf(review.id, name);
    if (!(stored(newKey)?.time >= review.time)) store(newKey, { ...review, ids: data.review.ids });
    if (!unstored.has(newKey)) store(key, { ...stored(key), adopted: review.time });
    reviewer = name;
    store(NAME_KEY, name);
  }
}

adoptOldReviews();
