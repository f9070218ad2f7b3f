"use strict";

const UNITS = { "": 1, b: 1, kb: 1e3, mb: 1e6, gb: 1e9, kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30 };

// Reads what the command line reads, and also digits in groups of three. Returns NaN otherwise.
function readNumber(typed) {
  let text = typed.trim().toLowerCase();
  if (/^[1-9]\d{0,2}([, _]\d{3})+$/.test(text)) text = text.replace(/\D/g, "");
  const parts = /^((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?:\^(-?\d+))? *([kmg]i?b|b|)$/.exec(text);
  return parts ? Number(parts[1]) ** Number(parts[2] ?? 1) * UNITS[parts[3]] : NaN;
}

function verdictAt(choice, typed) {
  if (typed.trim() === "") return `It was measured ${choice.measured}.`;
  const size = readNumber(typed);
  if (!Number.isFinite(size)) return "Type a number such as 10000, 0.5, 1e4, 2^20 or 64KiB.";
  if (choice.multiple && size % choice.multiple) {
    return choice.multiple > 1 ? `Type a multiple of ${choice.multiple}.` : "Type a whole number.";
  }
  const range = choice.ranges.find((each) => each.from <= size && size <= each.to);
  if (!range) {
    const isInside = choice.points[0] < size && size < choice.points.at(-1);
    return isInside
      ? "There is no verdict here, since no nearby winner is known to hold at this size."
      : `There is no verdict here. It was measured only ${choice.measured}.`;
  }
  const estimate = choice.points.includes(size) ? "" : " This lies between measured sizes.";
  return range.verdict + estimate + choice.caution;
}

for (const picker of document.querySelectorAll(".picker")) {
  const choices = JSON.parse(picker.dataset.choices);
  const [input, select] = [picker.querySelector("input"), picker.querySelector("select")];
  const answer = () => {
    picker.querySelector("output").textContent = verdictAt(choices[select.selectedIndex], input.value);
  };
  picker.addEventListener("input", answer);
  picker.hidden = false;
  answer();
}
