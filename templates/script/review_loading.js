// Loading a file of decisions. Before anything changes, one dialog shows all the problems and conflicts.
const MOST_LINES = 8; // in each list of the dialog

function linesUnder(heading, lines) {
  if (lines.length === 0) return [];
  const shown = lines.slice(0, MOST_LINES);
  if (lines.length > MOST_LINES) shown.push(fill(words.andMore, { count: lines.length - MOST_LINES }));
  const list = document.createElement("ul");
  list.append(...shown.map((line) => withText("li", line)));
  return [withText("p", heading), list];
}

// Shows a dialog with the buttons named in `choices`. Resolves to the pressed button's value, which is empty for
// Cancel.
function ask(title, content, choices) {
  const dialog = reviewPart("dialog");
  one("h2", dialog).textContent = title;
  one("div", dialog).append(...content);
  for (const button of all("button", dialog)) {
    if (!choices.includes(button.name)) button.remove();
    button.addEventListener("click", () => dialog.close(button.value));
  }
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}

function conflictInWords(item, review) {
  const own = ownReviews.get(item.id);
  const message = own.decision === review.decision ? words.otherNote : words.otherDecision;
  const said = fill(message, { id: item.id, own: wordFor(own), theirs: wordFor(review) });
  if (!own.time || !review.time || own.time === review.time) return said;
  return fill(own.time < review.time ? words.fileIsLater : words.fileIsEarlier, { difference: said });
}

// Returns whether the reader must choose between their own review and the file's. There is no conflict if the file's
// review is a later one by the same reviewer, and no note would be lost.
function isInConflict(own, review, isOtherReviewer) {
  if (!own || (own.decision === review.decision && own.note.trim() === review.note)) return false;
  return isOtherReviewer || review.time <= own.time || !review.note.includes(own.note.trim());
}

// Adds a file's reviews to the reviewer's own, after asking about any problems and conflicts.
async function mergeReviews({ name, reviews, problems, warnings, isOtherReviewer }, fileName) {
  readReviews();
  const conflicts = new Map(
    [...reviews].filter(([item, review]) => isInConflict(ownReviews.get(item.id), review, isOtherReviewer)),
  );
  const content = [
    ...warnings.map((warning) => withText("p", warning)),
    ...linesUnder(words.leftOut, problems),
    ...linesUnder(words.conflicts, [...conflicts].map(([item, review]) => conflictInWords(item, review))),
  ];
  if (reviews.size === 0) return ask(fill(words.notLoaded, { file: fileName }), content, ["close"]);
  const choices = conflicts.size > 0 ? ["cancel", "keep", "replace"] : ["cancel", "load"];
  const answer = content.length > 0 ? await ask(fill(words.loadFile, { file: fileName }), content, choices) : "keep";
  if (!answer) return;
  for (const [item, review] of reviews) {
    const own = ownReviews.get(item.id);
    if (conflicts.has(item)) {
      const [kept, other] = answer === "keep" ? [own, review] : [review, own];
      // The review that is kept must be the later one, or it would lose when the files are combined.
      const time = kept.time > other.time ? kept.time : Math.max(Date.now(), other.time + 1);
      changeReview(item, { ...kept, time });
    } else if (!own || review.time > own.time || (review.time === own.time && isStale(item))) {
      changeReview(item, review);
    }
  }
  if (!reviewer && name) setReviewer(name, true);
  showMatches();
  showStatus(fill(words.loaded, { count: reviews.size - (answer === "keep" ? conflicts.size : 0), file: fileName }));
}

async function loadFile(file) {
  try {
    if (file.size > data.review.mostBytes) throw new UnreadableFile(words.tooLarge);
    await mergeReviews(readDecisions(new Uint8Array(await file.arrayBuffer())), file.name);
  } catch (error) {
    await ask(fill(words.notLoaded, { file: file.name }), [withText("p", error.message)], ["close"]);
  }
}
