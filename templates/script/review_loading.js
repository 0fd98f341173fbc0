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
  const message = item.mark.decision === mark.decision ? words.otherNote : words.otherDecision;
  return fill(message, { id: item.id, own: wordFor(item.mark), theirs: wordFor(mark) });
}

async function takeMarks({ name, marks, problems, doubts }, fileName) {
  readMarks();
  const conflicts = [...marks].filter(([item, mark]) => differsFromOwn(item, mark));
  const content = [
    ...doubts.map((doubt) => withText("p", doubt)),
    ...linesUnder(words.leftOut, problems),
    ...linesUnder(words.conflicts, conflicts.map(([item, mark]) => conflictInWords(item, mark))),
  ];
  if (marks.size === 0) return ask(fill(words.notLoaded, { file: fileName }), content, ["close"]);
  const choices = conflicts.length > 0 ? ["cancel", "keep", "replace"] : ["cancel", "load"];
  const answer = content.length > 0 ? await ask(fill(words.loadFile, { file: fileName }), content, choices) : "keep";
  if (!answer) return;
  const taken = [...marks].filter(([item, mark]) => answer === "replace" || !differsFromOwn(item, mark));
  for (const [item, mark] of taken) {
    const isConfirmed = saysSomething(item.mark) && !isStale(item) && !differsFromOwn(item, mark);
    const overrules = item.mark && item.mark.time >= mark.time; // to replace later work is a new decision
    if (!isConfirmed) changeMark(item, overrules ? { ...mark, time: item.mark.time + 1 } : mark);
  }
  if (!reviewer && name) setReviewer(name, true);
  showMatches();
  say(fill(words.loaded, { count: taken.length, file: fileName }));
}

async function loadFile(file) {
  try {
    if (file.size > data.review.mostBytes) throw new Unreadable(words.tooLarge);
    await takeMarks(readDecisions(new Uint8Array(await file.arrayBuffer())), file.name);
  } catch (error) {
    await ask(fill(words.notLoaded, { file: file.name }), [withText("p", error.message)], ["close"]);
  }
}
