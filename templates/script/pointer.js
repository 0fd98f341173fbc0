// The tooltip that shows a chart's values under the mouse, or where the reader taps.
const MOUSE_GAP = 16; // pixels
const FINGER_GAP = 32;
const tip = one("#pointer");
const hairline = buildShape('<path class="base"/>');
// For each kind of chart: the y at which its vertical line ends, and a function that returns its curves as [name, the
// value at each θ in hundredths].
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
  // On a touch screen the tooltip goes above the finger, because the hand hides what is below.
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
  if (event.pointerType !== "touch") forgetPointer(); // after a tap, the tooltip stays
});
// Scrolling can bring another chart under a mouse that has not moved.
addEventListener("scroll", () => (pointer?.isFinger ? forgetPointer() : showValues()));
