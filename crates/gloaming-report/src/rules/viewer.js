const viewer = document.getElementById("viewer");
const each = (selector, within = viewer) => [...within.querySelectorAll(selector)];
const fields = each(".field");
const answers = each(".answer");

// Enough digits to place a value among others that span so much.
const rounded = (value, span, digits) => {
  const shared = Math.round(Math.log10(Math.abs(value) / span));
  const places = digits + (Number.isFinite(shared) ? Math.min(Math.max(shared, 0), 10) : 0);
  return Math.abs(value) < 1e-9 * span ? 0 : Number(value.toPrecision(places));
};
const degreeText = (degree) => (degree > 0 && degree < 0.005 ? "<0.01" : degree.toFixed(2));
const mark = (box, place) =>
  box.querySelector(".mark")?.setAttribute("d", place >= 0 && place <= 1 ? `M${place} -1V2` : "");

function showSet(box, index, place) {
  const pieces = seen.pieces[index] ?? [];
  const spikes = pieces.filter(([a, b]) => a === b).map(([a, , degree]) => [a, degree]);
  seen.values[index]?.forEach((value, rule) => spikes.push([place(value), seen.strengths[rule]]));
  // Summed sets can rise above 1.
  const top = [...pieces.flatMap((piece) => piece.slice(2)), 1].reduce((a, b) => Math.max(a, b));
  const area = pieces.map(([a, b, u, v]) => `M${a} 1V${1 - u / top}L${b} ${1 - v / top}V1z`);
  const stems = spikes.filter(([x]) => x >= 0 && x <= 1).map(([x, degree]) => `M${x} 1V${1 - degree / top}`);
  box.querySelector(".set")?.setAttribute("d", area.join(""));
  box.querySelector(".stems")?.setAttribute("d", stems.join(""));
}

function update() {
  const row = fields.map((field) => parseFloat(field.querySelector(".entry").value));
  const outputs = [];
  for (const key of Object.keys(seen)) seen[key] = [];
  evaluate(row, outputs);

  fields.forEach((field, index) => {
    const slider = field.querySelector(".slider");
    if (slider) mark(field, (row[index] - slider.min) / (slider.max - slider.min));
  });
  for (const list of each(".degrees")) {
    each("b", list).forEach((cell, term) => {
      const degree = seen.degrees[list.dataset.input]?.[term];
      cell.textContent = degree === undefined ? "" : degreeText(degree);
      cell.parentNode.classList.toggle("off", !(degree >= 0.005));
    });
  }
  answers.forEach((box, index) => {
    const output = box.querySelector("output");
    const [low, high] = [Number(output.dataset.low), Number(output.dataset.high)];
    const place = (value) => (value - low) / (high - low);
    output.dataset.value = outputs[index];
    output.textContent = Number.isNaN(outputs[index]) ? "no answer" : rounded(outputs[index], high - low, 5);
    mark(box, place(outputs[index]));
    showSet(box, index, place);
  });
  const addsPoints = viewer.querySelector(".points") !== null;
  each(".firing li").forEach((line, rule) => {
    const strength = seen.strengths[rule] ?? 0;
    const values = seen.values.map((values) => values[rule]).filter((value) => value !== undefined);
    const shown = values.map((value) => Number((addsPoints ? strength * value : value).toPrecision(4)));
    line.classList.toggle("off", !(strength >= 0.005));
    line.querySelector(".bar span").style.width = `${100 * strength}%`;
    line.querySelector(".strength").textContent = degreeText(strength);
    line.querySelector(".value").textContent = shown.length !== 1 ? "" : `${addsPoints && shown[0] > 0 ? "+" : ""}${shown[0]}`;
  });
}

for (const field of fields) {
  const [entry, slider] = [field.querySelector(".entry"), field.querySelector(".slider")];
  entry.addEventListener("input", () => {
    if (slider && entry.value !== "") slider.value = entry.value;
    update();
  });
  slider?.addEventListener("input", () => {
    entry.value = rounded(Number(slider.value), slider.max - slider.min, 4);
    update();
  });
}
update();
