// The page with sliders. Python has computed the results for every setting of the sliders, so this script only looks up
// the current setting and shows it.
const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];

// Returns the bytes of data that was compressed and then encoded in Base64.
async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}

const data = JSON.parse(find("#data").textContent);
const probabilities = new Uint16Array(await unpack(data.probabilities));
const settings = new TextDecoder().decode(await unpack(data.settings)).split("\n");
const sliders = findAll(".slider input");
const curveCount = findAll("#current-curves polyline").length;

function labelOf(slider) {
  return slider.dataset.labels.split(" ")[slider.value];
}

// Returns the index of the sliders' setting among the computed results.
function currentSetting() {
  return sliders.reduce((setting, slider) => setting + slider.value * slider.dataset.stride, 0);
}

// Returns a setting's curves. Each is a list of probabilities, at evenly spaced points across the chart.
function curvesAt(setting) {
  const curves = [];
  for (let curve = 0; curve < curveCount; curve++) {
    const start = (setting * curveCount + curve) * data.points;
    curves.push(Array.from(probabilities.subarray(start, start + data.points), (whole) => whole / 10 ** data.decimals));
  }
  return curves;
}

// Draws the curves of the group "current" or "pinned", and fills in its table. With no curves, it clears the group.
function showCurves(group, curves) {
  findAll(`#${group}-curves polyline`).forEach((line, index) => {
    const points = (curves[index] ?? []).map((p, point) => [point * WIDTH / (data.points - 1), FLOOR - (FLOOR - TOP) * p]);
    line.setAttribute("points", points.join(" "));
  });
  findAll(`#${group}-values tr`).forEach((row, index) => {
    row.querySelectorAll("td").forEach((cell, column) => {
      cell.textContent = curves[index]?.[data.tablePoints[column]].toFixed(data.decimals) ?? "–";
    });
  });
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function verdictElement([title, number, word, text]) {
  const heading = element("p", "title", `${title} ${number}`);
  return element("div", "verdict", heading, element("p", "word", word), element("p", "text", text));
}

function flagElement([level, title, text]) {
  return element("p", `flag ${level}`, element("b", "", title), " ", text);
}

function show() {
  for (const slider of sliders) {
    slider.setAttribute("aria-valuetext", labelOf(slider));
    slider.previousElementSibling.textContent = labelOf(slider);
  }
  const setting = currentSetting();
  const { refusal = "", guides = "", marker = "", verdicts = [], flags = [] } = JSON.parse(settings[setting]);
  showCurves("current", refusal ? [] : curvesAt(setting));
  find("#guides").setAttribute("d", guides);
  find("#marker").setAttribute("d", marker);
  find("#verdicts").replaceChildren(...verdicts.map(verdictElement));
  find("#flags").replaceChildren(...flags.map(flagElement));
  find("#refusal span").textContent = refusal;
  find("#refusal").hidden = !refusal;
  find("#pin").disabled = Boolean(refusal);
}

function showPinned(curves) {
  showCurves("pinned", curves);
  find("#pinned span").textContent = sliders.map((slider) => `${slider.name}\u00a0=\u00a0${labelOf(slider)}`).join(", ");
  for (const part of findAll("#pinned, #pinned-values, #unpin")) part.hidden = curves.length === 0;
}

find("#controls").addEventListener("input", show);
find("#pin").addEventListener("click", () => showPinned(curvesAt(currentSetting())));
find("#unpin").addEventListener("click", () => {
  showPinned([]);
  (find("#pin").disabled ? sliders[0] : find("#pin")).focus();
});
show();
find("#waiting").hidden = true;
find("#explorer").hidden = false;
