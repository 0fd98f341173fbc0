// Loading a file. Whatever is in doubt is asked first, in one dialog.
const MOST_LINES = 8; // of one list in the dialog

function linesUnder(heading, lines) {
  if (lines.length === 0) return [];
  const shown = lines.slice(0, MOST_LINES);
  if (lines.length > MOST_LINES) shown.push(fill(words.andMore, { count: lines.length - MOST_LINES }));
  const list = document.createElement("ul");
  list.append(...shown.map((line) => withText("li", line)));
  return [withText("p", heading), list];
}

// Resolves to the value of the button that was pressed, which is empty for Cancel.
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

function conflictInWords(item, mark) {
  const own = ownMarks.get(item.id);
  const message = own.decision === mark.decision ? words.otherNote : words.otherDecision;
  const said = fill(message, { id: item.id, own: wordFor(own), theirs: wordFor(mark) });
  if (!own.time || !mark.time || own.time === mark.time) return said;
  return fill(own.time < mark.time ? words.fileIsLater : words.fileIsEarlier, { difference: said });
}

// A reviewer's later decision replaces their earlier one without a question, unless a note would be lost.
function isInConflict(own, mark, isAnothers) {
  if (!own || (own.decision === mark.decision && own.note.trim() === mark.note)) return false;
  return isAnothers || mark.time <= own.time || !mark.note.includes(own.note.trim());
}

async function takeMarks({ name, marks, problems, doubts, isAnothers }, fileName) {
  readMarks();
  const conflicts = new Map([...marks].filter(([item, mark]) => isInConflict(ownMarks.get(item.id), mark, isAnothers)));
  const content = [
    ...doubts.map((doubt) => withText("p", doubt)),
    ...linesUnder(words.leftOut, problems),
    ...linesUnder(words.conflicts, [...conflicts].map(([item, mark]) => conflictInWords(item, mark))),
  ];
  if (marks.size === 0) return ask(fill(words.notLoaded, { file: fileName }), content, ["close"]);
  const choices = conflicts.size > 0 ? ["cancel", "keep", "replace"] : ["cancel", "load"];
  const answer = content.length > 0 ? await ask(fill(words.loadFile, { file: fileName }), content, choices) : "keep";
  if (!answer) return;
  for (const [item, mark] of marks) {
    const own = ownMarks.get(item.id);
    if (conflicts.has(item)) {
      const [kept, other] = answer === "keep" ? [own, mark] : [mark, own];
      const time = kept.time > other.time ? kept.time : Math.max(Date.now(), other.time + 1); // to overrule is to decide anew
      changeMark(item, { ...kept, time });
    } else if (!own || mark.time > own.time || (mark.time === own.time && isStale(item))) {
      changeMark(item, mark);
    }
  }
  if (!reviewer && name) setReviewer(name, true);
  showMatches();
  say(fill(words.loaded, { count: marks.size - (answer === "keep" ? conflicts.size : 0), file: fileName }));
}

async function loadFile(file) {
  try {
    if (file.size > data.review.mostBytes) throw new Unreadable(words.tooLarge);
    await takeMarks(readDecisions(new Uint8Array(await file.arrayBuffer())), file.name);
  } catch (error) {
    await ask(fill(words.notLoaded, { file: file.name }), [withText("p", error.message)], ["close"]);
  }
}
