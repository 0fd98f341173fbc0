// A chart's values under the mouse, or at a tap.
const MOUSE_GAP = 16; // pixels
const FINGER_GAP = 32;
const tip = one("#pointer");
const hairline = buildShape('<path class="base"/>');
// Each kind of chart: where its hairline ends, and its rows of values as [name, hundredths at each θ].
const chartKinds = [{ selector: "figure[data-values] svg", floor: tip.dataset.floor, rowsOf: cardRows }];
let pointer = null;

function cardRows(figure) {
  const names = all("tr > :first-child", figure).slice(1);
  return JSON.parse(figure.dataset.values).map((values, row) => [names[row].textContent, values]);
}

function showValues() {
  const under = pointer && document.elementFromPoint(pointer.x, pointer.y);
  const kind = chartKinds.find((each) => under?.closest(each.selector));
  tip.hidden = !kind;
  if (!kind) {
    hairline.remove();
    return;
  }
  const chart = under.closest(kind.selector);
  const figure = chart.closest("figure");
  const thetas = data.scales[figure.dataset.scale].thetas;
  const spacing = tip.dataset.width / (thetas.length - 1);
  const x = new DOMPoint(pointer.x, pointer.y).matrixTransform(chart.getScreenCTM().inverse()).x;
  const nearest = Math.max(0, Math.min(thetas.length - 1, Math.round(x / spacing)));
  const lines = kind.rowsOf(figure).map(([name, values]) => `${name} = ${(values[nearest] / 100).toFixed(2)}`);
  tip.textContent = [`θ = ${thetas[nearest]}`, ...lines].join("\n");
  placeTip();
  hairline.setAttribute("d", `M${nearest * spacing} ${tip.dataset.top}V${kind.floor}`);
  if (hairline.parentNode !== chart) chart.append(hairline);
}

function placeTip() {
  const { clientWidth, clientHeight } = document.documentElement;
  const { offsetWidth: width, offsetHeight: height } = tip;
  // A hand hides what is below the finger.
  const left = pointer.isFinger ? pointer.x - width / 2 : pointer.x + MOUSE_GAP;
  const top = pointer.isFinger ? pointer.y - height - FINGER_GAP : pointer.y + MOUSE_GAP;
  tip.style.left = `${Math.max(0, Math.min(left, clientWidth - width))}px`;
  tip.style.top = `${Math.max(0, Math.min(top, clientHeight - height))}px`;
}

function followPointer(event) {
  pointer = { x: event.clientX, y: event.clientY, isFinger: event.pointerType === "touch" };
  showValues();
}

function forgetPointer() {
  pointer = null;
  showValues();
}

addEventListener("pointermove", followPointer);
addEventListener("pointerdown", followPointer);
addEventListener("pointercancel", forgetPointer);
document.documentElement.addEventListener("pointerleave", (event) => {
  if (event.pointerType !== "touch") forgetPointer(); // a tap's values stay when the finger lifts
});
// The wheel brings another chart under a mouse that has not moved.
addEventListener("scroll", () => (pointer?.isFinger ? forgetPointer() : showValues()));
